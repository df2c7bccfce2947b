/* The one cache of bytes and decoded data. Keys include versions, so entries never go stale. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Cache Cache;

Cache *cache_new(size_t bound);
/* A hold on the object, or NULL. */
void *cache_get(Cache *cache, uint64_t key);
/* Takes a hold of its own on a finished object, and returns it. NULL is passed through. */
void *cache_put(Cache *cache, uint64_t key, void *object);
