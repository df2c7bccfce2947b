#include "folders.h"

#include "action.h"
#include "clip_files.h"
#include "creaturefs/base/text.h"
#include "model_files.h"
#include "pictures.h"
#include "rift/draw/render.h"
#include "rift/gltf/gltf.h"

static bool leave_out_of_action(const RiftAction *action, Error *error)
{
    kfb_blame(action->kfb, action->index, error);
    error_prefix(error, "%s", action->file);
    return leave_out(error);
}

static bool list_previews(Tree *tree, const RiftAction *action, Key key, Listing *listing,
                          Error *error)
{
    SCOPED Rig *rig = action_rig(tree, action, key.variant, error);
    if (!rig)
        return leave_out(error);
    if (gltf_check(rig, error))
        listing_add(listing, "sequence.glb", (Node){&clip_gltf_file, .key = key});
    else if (!leave_out_of_action(action, error))
        return false;
    if (!rig->model->mesh_count)
        return true;
    if (!render_check(rig, error))
        return leave_out_of_action(action, error);
    for (key.side = 0; key.side < SIDE_COUNT; key.side++)
        sequence_list(listing, side_names[key.side], &clip_pictures, key);
    return true;
}

static bool list_action(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    SCOPED RiftAction *action = action_of(tree, &node->key, error);
    if (!action)
        return false;
    listing_add(listing, "sequence.nif", (Node){&clip_file, .key = node->key});
    listing_add(listing, "triggers.bin", (Node){&triggers_file, .key = node->key});
    listing_add(listing, "sequence.ini", (Node){&clip_ini_file, .key = node->key});
    return list_previews(tree, action, node->key, listing, error);
}

static const NodeKind action_folder = {NODE_FOLDER, .list = list_action};

static bool list_weapon(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, &node->key, error);
    if (!creature)
        return false;
    const RiftWeapon *weapon = rift_weapon(creature, &node->key, error);
    if (!weapon)
        return false;
    SCOPED Kfb *kfb = decoded_kfb(tree, weapon->kfb, error);
    if (!kfb)
        return false;
    SCOPED Strings *names = action_names(tree, creature, weapon, kfb, error);
    if (!names)
        return false;
    for (size_t i = 0; i < names->count; i++)
        listing_add(listing, names->items[i],
                    (Node){&action_folder, .key = action_key(node->key, &kfb->groups[i])});
    return true;
}

static const NodeKind weapon_folder = {NODE_FOLDER, .list = list_weapon};

bool rift_list(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, key, error);
    if (!creature)
        return false;
    SCOPED RiftModel *model = model_if_sound(tree, creature, key->variant, error);
    if (!model && is_unreadable(error))
        return false;
    if (creature->model)
        listing_add(listing, "model.nif", (Node){&model_file, .key = *key});
    if (model)
        listing_add(listing, "model.glb", (Node){&model_gltf_file, .key = *key});
    for (size_t i = 0; i < creature->weapon_count; i++) {
        Node folder = {&weapon_folder, .key = *key};
        folder.key.weapon = creature->weapons[i].folder;
        SCOPED Kfb *kfb = decoded_kfb(tree, creature->weapons[i].kfb, error);
        if (!kfb && !leave_out(error))
            return false;
        if (kfb && kfb->count)
            listing_add(listing, folder.key.weapon, folder);
    }
    return true;
}

Answer rift_lookup_root(Tree *tree, const char *name, Node *found, Error *error)
{
    /* The creature's own name may have the separator in it too. */
    for (const char *cut = strchr(name, PART_SEPARATOR); cut;
         cut = strchr(cut + 1, PART_SEPARATOR)) {
        const Catalogue *catalogue = tree_catalogue(tree, error);
        if (!catalogue)
            return UNREADABLE;
        SCOPED char *typed = text_copy((Bytes){(const uint8_t *)name, (size_t)(cut - name)});
        SCOPED char *id = text_lower(typed);
        const Creature *creature = map_get(catalogue->by_id, key_of(name_if_known(id)));
        if (!creature)
            continue;
        Name parts = name_of_resource(bytes_of_text(cut + 1));
        if (model_version(tree, ((const RiftCreature *)creature->detail)->model, parts)) {
            *found = creature_folder((Key){.subject = creature->id, .variant = parts});
            return FOUND;
        }
    }
    return ABSENT;
}
