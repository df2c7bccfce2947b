#include "action.h"

#include "creaturefs/base/hash.h"
#include "rift/format/naming.h"

typedef struct {
    Tree *tree;
    Name kfb;
} PlacesRequest;

static void *list_groups(const void *context, Error *error)
{
    const PlacesRequest *request = context;
    SCOPED Kfb *kfb = decoded_kfb(request->tree, request->kfb, error);
    if (!kfb)
        return NULL;
    ClipPlaces *clips = NEW(ClipPlaces);
    for (size_t i = 0; i < kfb->count; i++)
        APPEND(clips, clips->items, clips->count) =
            (ClipPlace){kfb->groups[i].id, kfb->groups[i].repeat, request->kfb, i};
    return clips;
}

ClipPlaces *weapon_clips(Tree *tree, const RiftWeapon *weapon, Error *error)
{
    static const CacheType lists = {.build = list_groups};
    if (weapon->loose)
        return hold(weapon->loose);
    uint64_t key = hash_pointer(store_version(tree->store, weapon->kfb), weapon->kfb);
    return cache_obtain(tree->cache, &lists, key, &(PlacesRequest){tree, weapon->kfb}, error);
}

static bool find_place(Tree *tree, const RiftWeapon *weapon, const Key *key, ClipPlace *place,
                       Error *error)
{
    SCOPED ClipPlaces *clips = weapon_clips(tree, weapon, error);
    if (!clips)
        return false;
    for (size_t i = 0; i < clips->count; i++) {
        *place = clips->items[i];
        if ((uint32_t)place->id == key->action && place->repeat == key->flags)
            return true;
    }
    return FAIL(error, ENOENT, "%s/%s: animation %d has gone", key->subject, key->weapon,
                (int32_t)key->action);
}

RiftAction *action_of(Tree *tree, const Key *key, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, key, error);
    if (!creature)
        return NULL;
    const RiftWeapon *weapon = rift_weapon(creature, key, error);
    SCOPED RiftAction *action = NEW(RiftAction);
    if (!weapon || !find_place(tree, weapon, key, &action->place, error))
        return NULL;
    action->creature = creature;
    action->model = rift_model_name(creature, key->variant);
    if (weapon->loose)
        return hold(action);
    action->kfb =
        object_adopt(action, kfb_with_group(tree, weapon->kfb, action->place.index, error));
    if (!action->kfb)
        return NULL;
    action->group = &action->kfb->groups[action->place.index];
    return hold(action);
}

Key action_key(Key weapon, const ClipPlace *place)
{
    weapon.action = (uint32_t)place->id;
    weapon.flags = place->repeat;
    return weapon;
}

bool action_blame(const RiftAction *action, Error *error)
{
    if (action->kfb)
        kfb_blame(action->kfb, action->place.index, error);
    return FAIL_IN(error, "%s", action->place.file);
}

/* Each group of a KFB is two parts: its clip, and its triggers. */
bool action_put_clip(const RiftAction *action, Bytes clip, Save *save, Error *error)
{
    const ClipPlace *place = &action->place;
    if (!action->kfb)
        return save_put(save, place->file, blob_copy(clip), error);
    return save_put_part(save, place->file, 2 * place->index + 1,
                         kfb_with_clip(action->kfb, place->index, clip), error);
}

bool action_put_triggers(const RiftAction *action, Bytes triggers, Save *save, Error *error)
{
    const ClipPlace *place = &action->place;
    return save_put_part(save, place->file, 2 * place->index + 2,
                         kfb_with_triggers(action->kfb, place->index, triggers), error);
}

/* Returns the names that clips with different ids would share. */
static Map *propose_names(const ClipPlaces *clips, const Kfm *kfm, Name stem, Name set,
                          Strings *names)
{
    SCOPED Map *first_users = map_new();
    Map *shared = map_new();
    for (size_t i = 0; i < clips->count; i++) {
        const ClipPlace *clip = &clips->items[i];
        Name name = action_name(kfm_label(kfm, clip->id), stem, set);
        name = *name ? name : name_format("%d", clip->id);
        APPEND(names, names->items, names->count) = name;
        const ClipPlace *first = map_get(first_users, key_of(name));
        if (!first)
            map_put(first_users, key_of(name), clip);
        else if (first->id != clip->id)
            map_put(shared, key_of(name), name);
    }
    return shared;
}

Strings *action_names(Tree *tree, const RiftCreature *creature, const RiftWeapon *weapon,
                      const ClipPlaces *clips, Error *error)
{
    SCOPED Kfm *kfm = kfm_if_sound(tree, creature->kfm, error);
    if (!kfm && is_unreadable(error))
        return NULL;
    Strings *names = NEW(Strings);
    SCOPED Map *shared = propose_names(clips, kfm, creature->stem, weapon->set, names);
    SCOPED Map *taken = map_new();
    for (size_t i = 0; i < clips->count; i++) {
        const ClipPlace *clip = &clips->items[i];
        Name wanted = names->items[i];
        if (map_get(shared, key_of(wanted)))
            wanted = name_format("%s-%d", wanted, clip->id);
        Name name = wanted;
        for (unsigned number = MAX(clip->repeat + 1U, 2); map_get(taken, key_of(name)); number++)
            name = name_format("%s-%u", wanted, number);
        map_put(taken, key_of(name), name);
        names->items[i] = name;
    }
    return names;
}

RiftModel *model_if_sound(Tree *tree, ModelName name, ModelLoader load, Error *error)
{
    if (!name.file)
        return FAIL_NULL(error, ENOENT, "the creature has no model");
    RiftModel *model = load(tree, name, error);
    if (!model)
        leave_out(error);
    return model;
}

Rig *action_rig(Tree *tree, const RiftAction *action, ModelLoader load, Error *error)
{
    SCOPED Clip *clip = decoded_clip(tree, action->place.file, action->place.index, error);
    if (!clip)
        return NULL;
    SCOPED RiftModel *model = model_if_sound(tree, action->model, load, error);
    if (!model && is_unreadable(error))
        return NULL;
    return rig_new(model, clip);
}

UpAxis up_axis(const Tree *tree)
{
    const char *up = store_setting(tree->store, "up");
    return up && strcasecmp(up, "z") == 0 ? UP_Z : UP_Y;
}
