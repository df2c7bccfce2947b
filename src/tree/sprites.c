/* Opening sprites, through the cache. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"

/* Cached in a sprite's place, so that a damaged file is not inflated again for every path. */
typedef struct {
    Sprite *sprite;
    Error *error;
} Opened;

uint64_t sprite_stamp(Tree *tree, const SpriteName *name)
{
    uint64_t stamp = hash_pointer(hash_pointer(store_version(tree->store, name->file), name->with),
                                  name->variant);
    stamp = hash_mix(stamp, (uint64_t)name->item << 32 | name->view);
    return hash_mix(stamp, tree->game->sprite_context ? tree->game->sprite_context(tree, name) : 0);
}

Sprite *tree_sprite_from(Tree *tree, SpriteName name, const Blob *content, Error *error)
{
    SCOPED Sprite *sprite = tree->game->open_sprite(tree, &name, content, error);
    if (!sprite)
        return FAIL_IN_NULL(error, "%s", name.file);
    /* A few bytes can claim thousands of huge, blank frames. */
    uint64_t pixels = 0;
    for (size_t i = 0; i < sprite->frame_count; i++)
        pixels += rect_area(sprite->frames[i].box);
    if (pixels > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG, "%s: its frames inflate to more than the limit of 256 MiB",
                         name.file);
    return hold(sprite);
}

Sprite *tree_sprite(Tree *tree, SpriteName name, Error *error)
{
    uint64_t key = sprite_stamp(tree, &name);
    SCOPED Opened *opened = cache_get(tree->cache, key);
    if (!opened) {
        SCOPED Blob *content = store_read(tree->store, name.file, error);
        if (!content)
            return NULL;
        opened = NEW(Opened);
        opened->sprite = object_adopt(opened, tree_sprite_from(tree, name, content, error));
        if (!opened->sprite)
            *(opened->error = object_alloc(opened, 1, sizeof *error)) = *error;
        cache_put(tree->cache, key, opened);
    }
    if (opened->error)
        *error = *opened->error;
    return hold(opened->sprite);
}

Sprite *tree_sprite_if_sound(Tree *tree, SpriteName name)
{
    if (!store_version(tree->store, name.file))
        return NULL;
    Error error;
    Sprite *sprite = tree_sprite(tree, name, &error);
    if (!sprite)
        log_once(LOG_DAMAGE, "%s", error.text);
    return sprite;
}

Sprite *tree_sprite_latest(Tree *tree, SpriteName name, Error *error)
{
    if (!store_in_batch(tree->store))
        return tree_sprite(tree, name, error);
    SCOPED Blob *content = store_read_latest(tree->store, name.file, error);
    return content ? tree_sprite_from(tree, name, content, error) : NULL;
}
