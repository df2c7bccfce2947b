#include "creaturefs/base/map.h"

#include "creaturefs/base/hash.h"

#define FIRST_CAPACITY 8

typedef struct {
    uint64_t key;
    void *value; /* NULL in a free slot */
} Slot;

/* Linear probing in a table whose size is a power of two. */
struct Map {
    Slot *slots; /* an object of its own, so that it can be replaced */
    size_t mask, count;
};

static void destroy(void *object)
{
    drop(((Map *)object)->slots);
}

Map *map_new(void)
{
    Map *map = NEW(Map);
    map->slots = object_new(FIRST_CAPACITY * sizeof(Slot));
    map->mask = FIRST_CAPACITY - 1;
    object_on_destroy(map, destroy);
    return map;
}

static size_t home_of(const Map *map, uint64_t key)
{
    return (size_t)hash_mix(0, key) & map->mask;
}

static size_t position_of(const Map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return at;
}

void *map_get(const Map *map, uint64_t key)
{
    return map->slots[position_of(map, key)].value;
}

static void grow(Map *map)
{
    SCOPED Slot *old = map->slots;
    size_t capacity = map->mask + 1;
    map->slots = object_new(2 * capacity * sizeof(Slot));
    map->mask = 2 * capacity - 1;
    for (size_t i = 0; i < capacity; i++)
        if (old[i].value)
            map->slots[position_of(map, old[i].key)] = old[i];
}

/* Moves later slots of the run into the gap, so that no search stops short. */
static void remove_at(Map *map, size_t gap)
{
    for (size_t at = (gap + 1) & map->mask; map->slots[at].value; at = (at + 1) & map->mask) {
        size_t from_home = (at - home_of(map, map->slots[at].key)) & map->mask;
        if (from_home >= ((at - gap) & map->mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap].value = NULL;
    map->count--;
}

void map_put(Map *map, uint64_t key, const void *value)
{
    size_t at = position_of(map, key);
    bool present = map->slots[at].value != NULL;
    if (!value) {
        if (present)
            remove_at(map, at);
        return;
    }
    map->slots[at] = (Slot){key, (void *)value};
    if (!present && ++map->count > map->mask / 4 * 3)
        grow(map);
}

size_t map_count(const Map *map)
{
    return map->count;
}

void *map_next(const Map *map, size_t *cursor)
{
    while (*cursor <= map->mask) {
        void *value = map->slots[(*cursor)++].value;
        if (value)
            return value;
    }
    return NULL;
}
