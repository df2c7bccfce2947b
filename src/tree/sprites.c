/* Opening sprites, through the cache. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/store/working.h"

static bool stamp_version(Tree *tree, const SpriteName *name, uint64_t version, uint64_t *stamp,
                          Error *error)
{
    uint64_t context = 0;
    if (tree->game->sprite_context && !tree->game->sprite_context(tree, name, &context, error))
        return false;
    uint64_t names = hash_pointer(hash_pointer(version, name->with), name->variant);
    *stamp = hash_mix(hash_mix(names, (uint64_t)name->item << 32 | name->view), context);
    return true;
}

bool sprite_stamp(Tree *tree, const SpriteName *name, uint64_t *stamp, Error *error)
{
    return stamp_version(tree, name, store_version(tree->store, name->file), stamp, error);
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

typedef struct {
    Tree *tree;
    SpriteName name;
    Store *store;            /* the view whose content is opened */
    const WorkingCopy *copy; /* or, if set, this copy's content without its patch */
} SpriteRequest;

static void *open_sprite(const void *context, Error *error)
{
    const SpriteRequest *request = context;
    SCOPED Blob *content = request->copy ? hold(request->copy->content)
                                         : store_read(request->store, request->name.file, error);
    if (!content)
        return NULL;
    return tree_sprite_from(request->tree, request->name, content, error);
}

static Sprite *obtain_sprite(const SpriteRequest *request, Error *error)
{
    static const CacheType sprites = {.build = open_sprite, .remembers_damage = true};
    uint64_t key, version = request->copy ? request->copy->content_version
                                          : store_version(request->store, request->name.file);
    if (!stamp_version(request->tree, &request->name, version, &key, error))
        return NULL;
    return cache_obtain(request->tree->cache, &sprites, key, request, error);
}

Sprite *tree_sprite(Tree *tree, SpriteName name, Error *error)
{
    return obtain_sprite(&(SpriteRequest){tree, name, tree->store, NULL}, error);
}

Sprite *tree_sprite_if_sound(Tree *tree, SpriteName name, Error *error)
{
    if (!store_version(tree->store, name.file))
        return FAIL_NULL(error, ENOENT, "%s: the game has no such resource",
                         name.file ? name.file : "a sprite");
    Sprite *sprite = tree_sprite(tree, name, error);
    if (!sprite)
        log_failure(error);
    return sprite;
}

SpriteEdits *latest_edits(Tree *tree, SpriteName name, Error *error)
{
    const WorkingCopy *copy = store_copy_of(tree->latest, name.file);
    SCOPED Sprite *stored = obtain_sprite(&(SpriteRequest){tree, name, tree->latest, copy}, error);
    if (!stored)
        return NULL;
    SpriteEdits *edits = sprite_edits_read(stored, copy->patch, copy->patch_size, error);
    return edits ? edits : FAIL_IN_NULL(error, "%s", name.file);
}

Sprite *tree_sprite_latest(Tree *tree, SpriteName name, Error *error)
{
    const WorkingCopy *copy = store_copy_of(tree->latest, name.file);
    if (!copy || !copy->patch_size)
        return obtain_sprite(&(SpriteRequest){tree, name, tree->latest, NULL}, error);
    SCOPED SpriteEdits *edits = latest_edits(tree, name, error);
    return edits ? sprite_patched(edits) : NULL;
}
