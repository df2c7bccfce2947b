/* The few small results that take too long to be worked out twice, or to be left to a cache that
 * evicts: what a list of names says, and what a search of an archive found. Nothing that met a read
 * error is put here. */
#pragma once

#include <stdint.h>

/* Borrowed for as long as the process lives. NULL if nothing was kept under the key. */
const void *memo_get(uint64_t key);
/* Takes over the caller's hold, and returns the object. */
const void *memo_put(uint64_t key, const void *object);
