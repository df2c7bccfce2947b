/* What every unit test needs: cmocka, seeded random numbers, and the real files if they are there.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "creaturefs/base/blob.h"

#define PROPERTY_ROUNDS 200

typedef struct {
    uint64_t state;
} Random;

/* From `least` to `most`, both included. */
int random_between(Random *random, int least, int most);
Blob *random_bytes(Random *random, size_t size);

/* A path under CREATUREFS_CORPUS, such as "heroes2/corpus/icn". Skips the test if it is not set,
 * so call it before taking any hold. */
char *corpus_path(const char *relative);
/* Fails the test if the file cannot be read. */
Blob *must_load(const char *path);

/* An object: the path of a new folder, which is removed when the object goes. */
char *temporary_folder(void);

#define assert_bytes_equal(a, b) assert_true(bytes_equal(a, b))
#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                           \
    } while (0)
/* For a call that fills an Error when it gives false or NULL. */
#define assert_succeeds(result, error)                                                             \
    do {                                                                                           \
        if (!(result))                                                                             \
            fail_msg("%s", (error).text);                                                          \
    } while (0)
