/* KEY V1: the index that says in which archive each resource lies. */
#pragma once

#include "creaturefs/base/name.h"

#define KEY_SIGNATURE "KEY V1  "

/* The only resources of their kinds that are read. */
#define RANDOM_COLOURS_TABLE "RANDCOLR.2DA"
#define AVATARS_TABLE "AVATARS.2DA"
#define GEMRB_RANGES_PICTURE "PAL16.PNG"

typedef struct {
    Bytes path;     /* as stored, less its NUL; empty if it lies outside the file */
    size_t size_at; /* the offset of the archive's size; 0 where records have none */
} KeyArchive;

typedef struct {
    Name name;
    uint16_t archive; /* may be past the last */
    uint16_t number;  /* within the archive */
} KeyResource;

/* An object. It has only the resources of the kinds that we read, and may name one twice. */
typedef struct {
    const Blob *content;
    KeyArchive *archives;
    KeyResource *resources;
    size_t archive_count, resource_count;
} KeyFile;

KeyFile *key_read(const Blob *content, Error *error);
/* How many records of any kind lead to the same member as this one, itself included. */
size_t key_count_names(const KeyFile *key, const KeyResource *resource);
