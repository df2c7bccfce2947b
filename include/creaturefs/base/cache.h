/* The one cache of bytes and decoded data. Keys include versions, so entries never go stale. */
#pragma once

#include "creaturefs/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Cache Cache;

/* One kind of thing in the cache. Its address is part of the key, so kinds cannot be confused. */
typedef struct {
    /* Makes the object from the request that cache_obtain was given. The object must not point at
     * the request, a Tree or a Store, since it outlives them. */
    void *(*build)(const void *request, Error *error);
    /* A failure that lasts is kept too, so that a damaged file is not decoded for every path. */
    bool remembers_damage;
    /* For what every request needs and is slow to build: the last few stay, whatever the bound. */
    bool is_pinned;
} CacheType;

Cache *cache_new(size_t bound);
/* A hold on the object with this key, which is built if need be. If anything that the build asks of
 * the cache cannot be read just now, the build fails with that error, and nothing is kept. */
void *cache_obtain(Cache *cache, const CacheType *type, uint64_t key, const void *request,
                   Error *error);
