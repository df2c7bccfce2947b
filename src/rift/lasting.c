#include "lasting.h"

#include "creaturefs/base/map.h"
#include "creaturefs/base/object.h"

static Map *kept;

const void *lasting_get(uint64_t key)
{
    return kept ? map_get(kept, key) : NULL;
}

const void *lasting_keep(uint64_t key, const void *object)
{
    if (!kept)
        kept = map_new();
    map_put(kept, key, object_adopt(kept, object));
    return object;
}
