/* A hash table from numbers to pointers. It is an object, and does not own its values. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Map Map;

Map *map_new(void);
void *map_get(const Map *map, uint64_t key);             /* NULL if absent */
void map_put(Map *map, uint64_t key, const void *value); /* NULL removes */
size_t map_count(const Map *map);
/* Visits the values in no order: start `cursor` at 0, stop at NULL, change nothing meanwhile. */
void *map_next(const Map *map, size_t *cursor);

/* The key of a Name or of any other pointer. */
static inline uint64_t key_of(const void *pointer)
{
    return (uintptr_t)pointer;
}
