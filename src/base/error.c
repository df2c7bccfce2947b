#include "creaturefs/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Formats into a copy first, since the arguments may include the error's own text. */
#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, sizeof(text), format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

Answer error_answer(const Error *error)
{
    /* Systems and network shares invent many codes for passing trouble, so the others are listed.
     */
    static const int lasting[] = {EDAMAGED, EINVAL, EFBIG,   EACCES, EPERM,  ELOOP,
                                  ENXIO,    EROFS,  ENOTSUP, EEXIST, EISDIR, ENAMETOOLONG};
    if (error->code == ENOENT || error->code == ENOTDIR)
        return ABSENT;
    for (size_t i = 0; i < sizeof lasting / sizeof *lasting; i++)
        if (error->code == lasting[i])
            return DAMAGED;
    return UNREADABLE;
}

void error_set(Error *error, int code, const char *format, ...)
{
    Error fresh = {.code = code};
    FORMAT_INTO(fresh.text, format);
    *error = fresh;
}

void error_set_line(Error *error, unsigned line, const char *format, ...)
{
    Error fresh = {.code = EINVAL, .line = line};
    FORMAT_INTO(fresh.text, format);
    *error = fresh;
}

void error_set_errno(Error *error, const char *format, ...)
{
    int code = errno ? errno : EIO;
    char place[sizeof error->text];
    FORMAT_INTO(place, format);
    error_set(error, code, "%s: %s", place, strerror(code));
}

void error_prefix(Error *error, const char *format, ...)
{
    char place[sizeof error->text];
    FORMAT_INTO(place, format);
    if (error->line)
        error_set(error, error->code, "%s:%u: %s", place, error->line, error->text);
    else
        error_set(error, error->code, "%s: %s", place, error->text);
}
