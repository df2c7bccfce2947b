#include "model_files.h"

#include "action.h"
#include "rift/gltf/gltf.h"
#include "textures.h"

bool check_saved_nif(Save *save, Error *error)
{
    SCOPED Nif *nif = nif_read_whole(save->content, error);
    if (nif && nif->located_count < nif->block_count)
        save_warn(save,
                  "this NIF version has no size table, so from block %zu on only the file's end "
                  "was checked",
                  nif->located_count);
    return nif;
}

/* Its `file` is NULL after an error. */
static ModelName model_name(Tree *tree, const Node *node, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, &node->key, error);
    if (!creature)
        return (ModelName){0};
    ModelName name = rift_model_name(creature, node->key.variant);
    if (!name.file)
        error_set(error, ENOENT, "the model of %s has gone", node->key.subject);
    return name;
}

static bool stat_model(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    Name name = model_name(tree, node, error).file;
    return name && resource_facts(tree, name, facts, error);
}

static Blob *read_model(Tree *tree, const Node *node, Error *error)
{
    Name name = model_name(tree, node, error).file;
    if (!name)
        return NULL;
    return store_read(tree->store, name, error);
}

static bool save_model(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name name = model_name(tree, node, error).file;
    if (!name || !check_saved_nif(save, error))
        return false;
    Blob *content = blob_copy(save->content);
    Error unread;
    SCOPED RiftModel *model = model_read(content, &unread);
    if (!model)
        save_warn(save, "saved, but it cannot be shown: %s", unread.text);
    return save_put(save, name, content, error);
}

const NodeKind model_file = {
    .stat = stat_model, .read = read_model, .save = save_model, .prove = nif_prove};

static Blob *read_model_gltf(Tree *tree, const Node *node, Error *error)
{
    ModelName name = model_name(tree, node, error);
    if (!name.file)
        return NULL;
    SCOPED RiftModel *model = textured_model(tree, name, error);
    if (!model)
        return NULL;
    SCOPED Rig *rig = rig_new(model, NULL);
    return gltf_write(rig, up_axis(tree), node->key.subject, tree->cache, error);
}

const NodeKind model_gltf_file = {.read = read_model_gltf};
