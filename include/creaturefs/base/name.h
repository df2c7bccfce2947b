/* Interned strings, and the rules that make untrusted names from game data harmless. */
#pragma once

#include "creaturefs/base/blob.h"

/* Lives as long as the process. Equal names are equal pointers. */
typedef const char *Name;

Name name_of(const char *text);
Name name_format(const char *format, ...) PRINTF_LIKE(1);
/* NULL, rather than a new name, for a text that was never interned. */
Name name_if_known(const char *text);

/* The name of a resource: the bytes up to the first NUL, in upper case. Bytes that are no UTF-8 are
 * read as Latin-1. Separators and control bytes become %XX, so it is safe as a file name and in a
 * line of text. Applying this twice changes nothing. */
Name name_of_resource(Bytes raw);

/* A name for the tree: as safe, in lower case, with no leading dot or underscore, and with hyphens
 * for spaces and, unless `keep_underscores`, for underscores. It may be empty. */
Name name_for_tree(Bytes raw, bool keep_underscores);

/* The length of the UTF-8 character of two or more bytes at `at`; 0 if it is ill-formed or breaks
 * lines. */
size_t wide_character_length(const uint8_t *at, size_t left);

/* What follows the last dot, or "". Borrowed from `name`. */
const char *name_extension(const char *name);
/* Ignores case. */
bool has_extension(const char *name, const char *extension);
/* What precedes the last dot. */
Name name_stem(const char *name);

/* Sorts by strcmp. */
void names_sort(const char **names, size_t count);
