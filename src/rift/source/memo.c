#include "memo.h"

#include "creaturefs/base/map.h"
#include "creaturefs/base/object.h"

static Map *results;

const void *memo_get(uint64_t key)
{
    return results ? map_get(results, key) : NULL;
}

const void *memo_put(uint64_t key, const void *object)
{
    if (!results)
        results = map_new();
    map_put(results, key, object_adopt(results, object));
    return object;
}
