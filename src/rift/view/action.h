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
/* A different Name for each group. */
Strings *action_names(const Kfb *kfb, const Kfm *kfm, Name stem, Name set);

/* The clip on the creature's model, or alone if there is no model that can be read. */
Rig *action_rig(Tree *tree, const RiftAction *action, Name parts, Error *error);
/* The creature's model, or NULL with any trouble logged. */
RiftModel *model_if_sound(Tree *tree, const RiftCreature *creature, Name parts);
UpAxis up_axis(const Tree *tree);
