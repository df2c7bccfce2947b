/* Errors with a cause: an errno for the kernel and a sentence for the user. */
#pragma once

#include <errno.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The code of data that breaks its format. */
#define EDAMAGED EBADMSG

typedef struct {
    int code;
    unsigned line; /* in a text that the user typed; 0 if the error has no line */
    char text[1024];
} Error;

/* What a look-up answers. One that returns a pointer or a bool gives its answer in the error. */
typedef enum {
    FOUND,
    ABSENT,
    DAMAGED,   /* it is there, and asking again will fail in the same way */
    UNREADABLE /* it cannot be read just now, so nothing may be concluded or remembered */
} Answer;

/* Which of the three failures an error is. */
Answer error_answer(const Error *error);

static inline bool is_unreadable(const Error *error)
{
    return error_answer(error) == UNREADABLE;
}

void error_set(Error *error, int code, const char *format, ...) PRINTF_LIKE(3);
void error_set_line(Error *error, unsigned line, const char *format, ...) PRINTF_LIKE(3);
/* Takes the code from errno and appends its meaning. */
void error_set_errno(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts a place in front: "place: cause", or "place:line: cause". */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

static inline bool error_false(void)
{
    return false;
}

/* The same as expressions that are false, for `return FAIL(...)`. */
#define FAIL(...) (error_set(__VA_ARGS__), error_false())
#define FAIL_LINE(...) (error_set_line(__VA_ARGS__), error_false())
#define FAIL_ERRNO(...) (error_set_errno(__VA_ARGS__), error_false())
#define FAIL_IN(...) (error_prefix(__VA_ARGS__), error_false())

/* And as null pointers. */
#define FAIL_NULL(...) (error_set(__VA_ARGS__), (void *)0)
#define FAIL_ERRNO_NULL(...) (error_set_errno(__VA_ARGS__), (void *)0)
#define FAIL_IN_NULL(...) (error_prefix(__VA_ARGS__), (void *)0)
