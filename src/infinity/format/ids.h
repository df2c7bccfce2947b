/* IDS: lines of a number and its name, perhaps obfuscated. */
#pragma once

#include "creaturefs/base/blob.h"
#include "creaturefs/base/map.h"

typedef struct {
    uint32_t number;
    const char *word; /* the first */
    const char *rest; /* what follows it, perhaps "" */
} IdsEntry;

/* An object. Lines that are no number and a word are left out. */
typedef struct {
    IdsEntry *entries;
    size_t count;
    Map *by_number;
} Ids;

Ids *ids_read(Bytes bytes, Error *error);
/* The first entry with this number, or NULL. Borrowed. `ids` may be NULL. */
const IdsEntry *ids_find(const Ids *ids, uint32_t number);
