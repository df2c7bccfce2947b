#include "creaturefs/base/cache.h"

#include "creaturefs/base/map.h"
#include "creaturefs/base/object.h"

/* What one request works on stays, however small the bound: evicting it would only make the request
 * decode it again for every file. */
#define ALWAYS_KEPT 4

typedef struct Item {
    struct Item *newer, *older;
    uint64_t key;
    size_t weight;
    void *object;
} Item;

struct Cache {
    Map *by_key;
    Item ring; /* its `older` is the newest item, and its `newer` the oldest */
    size_t weight, bound;
};

static void take_out(Item *item)
{
    item->newer->older = item->older;
    item->older->newer = item->newer;
}

static void make_newest(Cache *cache, Item *item)
{
    item->newer = &cache->ring;
    item->older = cache->ring.older;
    item->older->newer = cache->ring.older = item;
}

static void evict(Cache *cache, Item *item)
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

Cache *cache_new(size_t bound)
{
    Cache *cache = NEW(Cache);
    cache->by_key = object_adopt(cache, map_new());
    cache->ring.newer = cache->ring.older = &cache->ring;
    cache->bound = bound;
    object_on_destroy(cache, destroy);
    return cache;
}

void *cache_get(Cache *cache, uint64_t key)
{
    Item *item = map_get(cache->by_key, key);
    if (!item)
        return NULL;
    take_out(item);
    make_newest(cache, item);
    return hold(item->object);
}

void *cache_put(Cache *cache, uint64_t key, void *object)
{
    if (!object || map_get(cache->by_key, key))
        return object;
    Item *item = NEW(Item);
    item->key = key;
    item->object = hold(object);
    item->weight = object_weight(object) + 2 * object_weight(item);
    map_put(cache->by_key, key, item);
    make_newest(cache, item);
    cache->weight += item->weight;
    while (cache->weight > cache->bound && map_count(cache->by_key) > ALWAYS_KEPT)
        evict(cache, cache->ring.newer);
    return object;
}
