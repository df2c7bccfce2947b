/* The fields that the lines of the history and the journal are made of. */
#pragma once

#include "creaturefs/base/name.h"

/* SHA-1 in hexadecimal, or "-" for a resource that does not exist. */
typedef struct {
    char text[41];
} Digest;

Digest digest_of(const Blob *content);
bool digest_equal(const Digest *a, const Digest *b);
bool digest_is_absent(const Digest *digest);

/* A resource in one source. In memory `path` is resolved; on disk it is relative. */
typedef struct {
    Name name, kind, path;
} Place;

bool place_equal(const Place *a, const Place *b);
/* Printing puts a space and a word; parsing takes a word off `*line`, and gives NULL or false for a
 * wrong one. `folder` is the history's. */
void field_print(Blob *text, const char *value);
Name field_parse(char **line);
void path_print(Blob *text, const char *path, const char *folder);
Name path_parse(char **line, const char *folder);
void place_print(Blob *text, const Place *place, const char *folder); /* three words */
bool place_parse(char **line, const char *folder, Place *place);
bool digest_parse(char **line, Digest *digest);
bool number_parse(char **line, long long *number);
