/* An action: one group of a KFB, or a .kf file. In a key, `action` is its id and `flags` its
 * repeat.
 */
#pragma once

#include "creatures.h"
#include "rift/scene/rig.h"

/* An object, good until the next change. */
typedef struct {
    const RiftCreature *creature;
    ModelName model;
    ClipPlace place;
    const Kfb *kfb; /* these two are NULL for a .kf */
    const KfbGroup *group;
} RiftAction;

ClipPlaces *weapon_clips(Tree *tree, const RiftWeapon *weapon, Error *error);
RiftAction *action_of(Tree *tree, const Key *key, Error *error);
Key action_key(Key weapon, const ClipPlace *place);
/* Names the action's file and its place there in an error, and returns false. */
bool action_blame(const RiftAction *action, Error *error);
/* Saves a whole NIF as its clip. */
bool action_put_clip(const RiftAction *action, Bytes clip, Save *save, Error *error);
/* Only for an action in a KFB. */
bool action_put_triggers(const RiftAction *action, Bytes triggers, Save *save, Error *error);
/* A different Name for each of a weapon's clips. NULL only if the creature's KFM cannot be read
 * just now. */
Strings *action_names(Tree *tree, const RiftCreature *creature, const RiftWeapon *weapon,
                      const ClipPlaces *clips, Error *error);

/* decoded_model or textured_model. */
typedef RiftModel *(*ModelLoader)(Tree *tree, ModelName name, Error *error);

/* The clip on the creature's model, or alone if the model is absent or damaged. */
Rig *action_rig(Tree *tree, const RiftAction *action, ModelLoader load, Error *error);
/* Logs any damage. After NULL the caller goes on, unless is_unreadable(error). */
RiftModel *model_if_sound(Tree *tree, ModelName name, ModelLoader load, Error *error);
UpAxis up_axis(const Tree *tree);
