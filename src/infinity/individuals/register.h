/* All the CREs of a game, by the names of their folders. None is read until this is asked for. */
#pragma once

#include "creaturefs/base/map.h"
#include "creaturefs/store/store.h"

typedef struct {
    Name file;
    Name folder, resref; /* safe, and each different from the others' */
    const char *name;    /* as the game shows it; "" if it has none */
    uint32_t slot;
    bool is_sound;
} Individual;

/* An object, which lasts until a CRE or the TLK changes. */
typedef struct {
    Individual *individuals;
    size_t count;
    Map *by_file, *by_folder, *by_resref;
} Register;

/* These fail, or answer UNREADABLE, only for what cannot be read just now. */

/* Reads no resource. */
Answer find_any_individual(Store *store, Error *error);
Register *register_of(Store *store, Error *error);
/* Changes whenever a resource with this extension does. */
bool digest_of_kind(Store *store, const char *extension, uint64_t *digest, Error *error);
