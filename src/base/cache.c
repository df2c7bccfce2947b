#include "creaturefs/base/cache.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/object.h"

/* What one request works on stays, however small the bound: evicting it would only make the request
 * decode it again for every file. */
#define ALWAYS_KEPT 4

typedef struct CacheItem {
    struct CacheItem *newer, *older;
    uint64_t key;
    size_t weight;
    void *object;
    bool is_damage; /* then `object` is the Error */
} CacheItem;

struct Cache {
    Map *by_key;
    CacheItem ring; /* its `older` is the newest item, and its `newer` the oldest */
    size_t weight, bound;
    Cache *pinned;  /* apart, so that other items cannot push these out */
    Error *spoiler; /* where the innermost running build learns of a read error, or NULL */
};

static void take_out(CacheItem *item)
{
    item->newer->older = item->older;
    item->older->newer = item->newer;
}

static void make_newest(Cache *cache, CacheItem *item)
{
    item->newer = &cache->ring;
    item->older = cache->ring.older;
    item->older->newer = cache->ring.older = item;
}

static void evict(Cache *cache, CacheItem *item)
{
    take_out(item);
    map_put(cache->by_key, item->key, NULL);
    cache->weight -= item->weight;
    drop(item->object);
    drop(item);
}

static void destroy(void *object)
{
    Cache *cache = object;
    while (map_count(cache->by_key))
        evict(cache, cache->ring.newer);
}

static Cache *new_empty(size_t bound)
{
    Cache *cache = NEW(Cache);
    cache->by_key = object_adopt(cache, map_new());
    cache->ring.newer = cache->ring.older = &cache->ring;
    cache->bound = bound;
    object_on_destroy(cache, destroy);
    return cache;
}

Cache *cache_new(size_t bound)
{
    Cache *cache = new_empty(bound);
    cache->pinned = object_adopt(cache, new_empty(0));
    return cache;
}

static void put(Cache *cache, uint64_t key, const void *object, bool is_damage)
{
    CacheItem *item = NEW(CacheItem);
    *item = (CacheItem){.key = key, .object = hold(object), .is_damage = is_damage};
    item->weight = object_weight(object) + 2 * object_weight(item);
    map_put(cache->by_key, key, item);
    make_newest(cache, item);
    cache->weight += item->weight;
    while (cache->weight > cache->bound && map_count(cache->by_key) > ALWAYS_KEPT)
        evict(cache, cache->ring.newer);
}

static void *build(Cache *cache, const CacheType *type, const void *request, Error *error)
{
    Error *outer = cache->spoiler, spoiler;
    spoiler.code = 0;
    cache->spoiler = &spoiler;
    void *object = type->build(request, error);
    cache->spoiler = outer;
    if (spoiler.code && (object || !is_unreadable(error))) {
        drop(object);
        object = NULL;
        *error = spoiler;
    }
    if (!object && outer && is_unreadable(error))
        *outer = *error;
    return object;
}

void *cache_obtain(Cache *cache, const CacheType *type, uint64_t key, const void *request,
                   Error *error)
{
    key = hash_pointer(key, type);
    Cache *home = type->is_pinned ? cache->pinned : cache;
    CacheItem *item = map_get(home->by_key, key);
    if (item) {
        take_out(item);
        make_newest(home, item);
        if (!item->is_damage)
            return hold(item->object);
        *error = *(const Error *)item->object;
        return NULL;
    }
    void *object = build(cache, type, request, error);
    if (object) {
        put(home, key, object, false);
    } else if (type->remembers_damage && error_answer(error) == DAMAGED) {
        SCOPED Error *damage = NEW(Error);
        *damage = *error;
        put(home, key, damage, true);
    }
    return object;
}
