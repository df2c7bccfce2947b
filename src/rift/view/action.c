#include "action.h"

#include "rift/format/naming.h"

RiftAction *action_of(Tree *tree, const Key *key, Error *error)
{
    const RiftCreature *creature = rift_creature(tree, key, error);
    if (!creature)
        return NULL;
    const RiftWeapon *weapon = rift_weapon(creature, key, error);
    if (!weapon)
        return NULL;
    SCOPED Kfb *kfb = decoded_kfb(tree, weapon->kfb, error);
    if (!kfb)
        return NULL;
    for (size_t i = 0; i < kfb->count; i++) {
        const KfbGroup *group = &kfb->groups[i];
        if ((uint32_t)group->id != key->action || group->repeat != key->flags)
            continue;
        RiftAction *action = NEW(RiftAction);
        *action = (RiftAction){creature, weapon->kfb, object_adopt(action, hold(kfb)), i, group};
        return action;
    }
    return FAIL_NULL(error, ENOENT, "%s: animation %d has gone", weapon->kfb, (int32_t)key->action);
}

Key action_key(Key weapon, const KfbGroup *group)
{
    weapon.action = (uint32_t)group->id;
    weapon.flags = group->repeat;
    return weapon;
}

/* Returns the names that groups with different ids would share. */
static Map *propose_names(const Kfb *kfb, const Kfm *kfm, Name stem, Name set, Strings *names)
{
    SCOPED Map *first_users = map_new();
    Map *shared = map_new();
    for (size_t i = 0; i < kfb->count; i++) {
        const KfbGroup *group = &kfb->groups[i];
        Name name = action_name(kfm_label(kfm, group->id), stem, set);
        name = *name ? name : name_format("%d", group->id);
        APPEND(names, names->items, names->count) = name;
        const KfbGroup *first = map_get(first_users, key_of(name));
        if (!first)
            map_put(first_users, key_of(name), group);
        else if (first->id != group->id)
            map_put(shared, key_of(name), name);
    }
    return shared;
}

Strings *action_names(Tree *tree, const RiftCreature *creature, const RiftWeapon *weapon,
                      const Kfb *kfb, Error *error)
{
    SCOPED Kfm *kfm = kfm_if_sound(tree, creature->kfm, error);
    if (!kfm && is_unreadable(error))
        return NULL;
    Strings *names = NEW(Strings);
    SCOPED Map *shared = propose_names(kfb, kfm, creature->stem, weapon->set, names);
    SCOPED Map *taken = map_new();
    for (size_t i = 0; i < kfb->count; i++) {
        const KfbGroup *group = &kfb->groups[i];
        Name wanted = names->items[i];
        if (map_get(shared, key_of(wanted)))
            wanted = name_format("%s-%d", wanted, group->id);
        Name name = wanted;
        for (unsigned number = MAX(group->repeat + 1U, 2); map_get(taken, key_of(name)); number++)
            name = name_format("%s-%u", wanted, number);
        map_put(taken, key_of(name), name);
        names->items[i] = name;
    }
    return names;
}

RiftModel *model_if_sound(Tree *tree, const RiftCreature *creature, Name parts, Error *error)
{
    if (!creature->model)
        return FAIL_NULL(error, ENOENT, "%s has no model", creature->stem);
    RiftModel *model = decoded_model(tree, creature->model, parts, error);
    if (!model)
        leave_out(error);
    return model;
}

Rig *action_rig(Tree *tree, const RiftAction *action, Name parts, Error *error)
{
    SCOPED Clip *clip = decoded_clip(tree, action->file, action->index, error);
    if (!clip)
        return NULL;
    SCOPED RiftModel *model = model_if_sound(tree, action->creature, parts, error);
    if (!model && is_unreadable(error))
        return NULL;
    return rig_new(model, clip);
}

UpAxis up_axis(const Tree *tree)
{
    const char *up = store_setting(tree->store, "up");
    return up && strcasecmp(up, "z") == 0 ? UP_Z : UP_Y;
}
