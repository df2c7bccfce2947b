/* An action: one group of a KFB. In a key, `action` is its id and `flags` its repeat. */
#pragma once

#include "creatures.h"
#include "decoded.h"
#include "rift/scene/rig.h"

/* An object, good until the next change. */
typedef struct {
    const RiftCreature *creature;
    Name file;
    const Kfb *kfb;
    size_t index;
    const KfbGroup *group;
} RiftAction;

RiftAction *action_of(Tree *tree, const Key *key, Error *error);
Key action_key(Key weapon, const KfbGroup *group);
/* A different Name for each group of a weapon's KFB. NULL only if the creature's KFM cannot be read
 * just now. */
Strings *action_names(Tree *tree, const RiftCreature *creature, const RiftWeapon *weapon,
                      const Kfb *kfb, Error *error);

/* The clip on the creature's model, or alone if the model is absent or damaged. */
Rig *action_rig(Tree *tree, const RiftAction *action, Name parts, Error *error);
/* The creature's model, with any damage logged. After NULL the caller goes on, unless
 * is_unreadable(error). */
RiftModel *model_if_sound(Tree *tree, const RiftCreature *creature, Name parts, Error *error);
UpAxis up_axis(const Tree *tree);
