/* The fields that the lines of the history and the journal are made of. */
#pragma once

#include "creaturefs/base/hash.h"
#include "creaturefs/base/map.h"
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
} ResourcePlace;

bool place_equal(const ResourcePlace *a, const ResourcePlace *b);

static inline uint64_t place_key(const ResourcePlace *place)
{
    return hash_pointer(hash_pointer(key_of(place->name), place->kind), place->path);
}

/* Printing puts a space and a word. `folder` is the history's. */
void field_print(Blob *text, const char *value);
void path_print(Blob *text, const char *path, const char *folder);
void place_print(Blob *text, const ResourcePlace *place, const char *folder); /* three words */

/* An object, which reads the lines of one file. */
typedef struct {
    char *line;       /* what is left of the current one; the caller sets it */
    const char *base; /* that paths are relative to */
    Map *paths;       /* from a word to its resolved path */
    Error trouble;    /* has a code if a path could not be looked at just now */
} FieldReader;

FieldReader *field_reader_new(const char *folder);
/* These take a word off the line, and give NULL or false for a wrong one. */
Name field_parse(FieldReader *reader);
/* A folder whose name has changed only in letter case is found under its new name. */
Name path_parse(FieldReader *reader);
bool place_parse(FieldReader *reader, ResourcePlace *place);
bool digest_parse(FieldReader *reader, Digest *digest);
bool number_parse(FieldReader *reader, long long *number);
