#include "folders.h"

#include "action.h"
#include "clip_files.h"
#include "clip_gltf.h"
#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "model_files.h"
#include "pictures.h"
#include "rift/draw/render.h"
#include "rift/gltf/gltf.h"
#include "textures.h"

static bool leave_out_of_action(const RiftAction *action, Error *error)
{
    action_blame(action, error);
    return leave_out(error);
}

static bool list_previews(Tree *tree, const RiftAction *action, Key key, Listing *listing,
                          Error *error)
{
    SCOPED Rig *rig = action_rig(tree, action, decoded_model, error);
    if (!rig)
        return leave_out(error);
    if (gltf_check(rig->model, rig_seconds(rig), error))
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
    if (action->kfb)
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
    SCOPED ClipPlaces *clips = weapon_clips(tree, weapon, error);
    if (!clips)
        return false;
    SCOPED Strings *names = action_names(tree, creature, weapon, clips, error);
    if (!names)
        return false;
    for (size_t i = 0; i < names->count; i++)
        listing_add(listing, names->items[i],
                    (Node){&action_folder, .key = action_key(node->key, &clips->items[i])});
    return true;
}

/* With this stamp, a change to another creature or weapon costs nothing below this folder. */
static bool stat_weapon(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, &node->key, error);
    if (!creature)
        return false;
    const RiftWeapon *weapon = rift_weapon(creature, &node->key, error);
    uint64_t stamp;
    if (!weapon ||
        !textured_version(tree, rift_model_name(creature, node->key.variant), &stamp, error))
        return false;
    stamp = hash_mix(stamp, store_version(tree->store, creature->kfm));
    stamp = hash_mix(stamp, store_version(tree->store, weapon->kfb));
    for (size_t i = 0; weapon->loose && i < weapon->loose->count; i++)
        stamp = hash_mix(stamp, store_version(tree->store, weapon->loose->items[i].file));
    facts->stamp = stamp | 1;
    return true;
}

static const NodeKind weapon_folder = {NODE_FOLDER, .list = list_weapon, .stat = stat_weapon};

bool rift_list(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, key, error);
    if (!creature)
        return false;
    if (creature->missing_count)
        log_once(LOG_WARNING,
                 "%s: there is no KFB for it, and %zu of its .kf files are in none of the sources, "
                 "such as %s",
                 creature->kfm, creature->missing_count, creature->first_missing);
    ModelName name = rift_model_name(creature, key->variant);
    SCOPED RiftModel *model = model_if_sound(tree, name, decoded_model, error);
    if (!model && is_unreadable(error))
        return false;
    if (name.file)
        listing_add(listing, "model.nif", (Node){&model_file, .key = *key});
    if (model)
        listing_add(listing, "model.glb", (Node){&model_gltf_file, .key = *key});
    for (size_t i = 0; i < creature->weapon_count; i++) {
        Node folder = {&weapon_folder, .key = *key};
        folder.key.weapon = creature->weapons[i].folder;
        SCOPED ClipPlaces *clips = weapon_clips(tree, &creature->weapons[i], error);
        if (!clips && !leave_out(error))
            return false;
        if (clips && clips->count)
            listing_add(listing, folder.key.weapon, folder);
    }
    return true;
}

Answer rift_lookup_root(Tree *tree, const char *name, Node *found, Error *error)
{
    static const char separators[] = {PART_SEPARATOR, MODEL_SEPARATOR, 0};
    /* The creature's own name may have a separator in it too. */
    for (const char *cut = strpbrk(name, separators); cut; cut = strpbrk(cut + 1, separators)) {
        const Catalogue *catalogue = tree_catalogue(tree, error);
        if (!catalogue)
            return UNREADABLE;
        SCOPED char *typed = text_copy((Bytes){(const uint8_t *)name, (size_t)(cut - name)});
        SCOPED char *id = text_lower(typed);
        const Creature *creature = map_get(catalogue->by_id, key_of(name_if_known(id)));
        if (!creature)
            continue;
        Name variant = name_of_resource(bytes_of_text(cut));
        if (model_version(tree, rift_model_name(creature->detail, variant))) {
            *found = creature_folder((Key){.subject = creature->id, .variant = variant});
            return FOUND;
        }
    }
    return ABSENT;
}
