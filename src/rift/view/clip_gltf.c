#include "clip_gltf.h"

#include "action.h"
#include "creaturefs/base/hash.h"
#include "rift/edit/clip_import.h"
#include "rift/gltf/glb_read.h"
#include "rift/gltf/gltf.h"
#include "textures.h"

/* An object. */
typedef struct {
    const RiftAction *action;
    const Rig *rig;
    Name title;
    const Blob *gltf;
} ServedGltf;

static ServedGltf *serve(Tree *tree, const Node *node, ModelLoader load, Error *error)
{
    SCOPED ServedGltf *served = NEW(ServedGltf);
    const RiftAction *action = object_adopt(served, action_of(tree, &node->key, error));
    if (!action)
        return NULL;
    served->action = action;
    served->rig = object_adopt(served, action_rig(tree, action, load, error));
    if (!served->rig)
        return NULL;
    SCOPED Kfm *kfm = kfm_if_sound(tree, action->creature->kfm, error);
    if (!kfm && is_unreadable(error))
        return NULL;
    served->title = name_for_tree(kfm_label(kfm, action->place.id), true);
    if (!*served->title)
        served->title = name_format("%s_%d", node->key.subject, action->place.id);
    served->gltf = object_adopt(
        served, gltf_write(served->rig, up_axis(tree), served->title, tree->cache, error));
    if (!served->gltf)
        return FAIL_IN_NULL(error, "%s", action->place.file);
    return hold(served);
}

typedef struct {
    Tree *tree;
    const Node *node;
} GltfRequest;

static void *build_gltf(const void *context, Error *error)
{
    const GltfRequest *request = context;
    SCOPED ServedGltf *served = serve(request->tree, request->node, textured_model, error);
    if (!served)
        return NULL;
    return hold(served->gltf);
}

/* It has to be made for its size, and is then likely to be read. */
static Blob *read_gltf(Tree *tree, const Node *node, Error *error)
{
    static const CacheType files = {.build = build_gltf};
    return cache_obtain(tree->cache, &files, tree_cache_key(tree, &node->key),
                        &(GltfRequest){tree, node}, error);
}

static bool stat_gltf(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (!action)
        return false;
    SCOPED Blob *gltf = read_gltf(tree, node, error);
    if (!gltf)
        return false;
    *facts = (Facts){gltf->size, hash_bytes(0, bytes_of(gltf)),
                     store_can_save(tree->store, action->place.file)};
    return true;
}

static bool save_gltf(Tree *tree, const Node *node, Save *save, Error *error)
{
    /* Only the motion is compared, so no texture is needed. */
    SCOPED ServedGltf *served = serve(tree, node, decoded_model, error);
    if (!served)
        return false;
    SCOPED ClipImport *import =
        clip_import(served->rig, bytes_of(served->gltf), save->content, served->title, error);
    if (!import)
        return false;
    for (size_t i = 0; i < import->remark_count; i++)
        save_remark(save, "%s", import->remarks[i]);
    if (!import->clip)
        return true;
    /* New tracks can take a clip over a limit. */
    SCOPED Clip *clip =
        clip_read(import->clip, served->action->kfb ? 0 : served->action->place.index, error);
    if (!clip)
        return FAIL_IN(error, "the new clip");
    return action_put_clip(served->action, bytes_of(import->clip), save, error);
}

const NodeKind clip_gltf_file = {
    .stat = stat_gltf, .read = read_gltf, .save = save_gltf, .prove = glb_prove};
