/* Sorting a game's files into creatures. */
#pragma once

#include "creaturefs/tree/catalogue.h"
#include "decoded.h"

/* Where the clip of one action is. */
typedef struct {
    int32_t id;
    uint16_t repeat; /* how many actions before it have the same id */
    Name file;       /* with `index`, as decoded_clip takes them */
    size_t index;
} ClipPlace;

/* An object. */
typedef struct {
    ClipPlace *items;
    size_t count;
} ClipPlaces;

typedef struct {
    Name set;
    Name kfb;                /* NULL if its clips are .kf files, */
    const ClipPlaces *loose; /* which are these */
    Name folder;             /* the set, unless two KFBs have the same */
} RiftWeapon;

/* The `detail` of a Creature. */
typedef struct {
    Name stem;       /* what the names of its sequences begin with */
    Name kfm, model; /* NULL if it has none */
    RiftWeapon *weapons;
    size_t weapon_count;
    size_t missing_count; /* of the .kf files that its KFM names, where it has no KFB */
    Name first_missing;
} RiftCreature;

bool rift_catalogue(Tree *tree, Catalogue *catalogue, Error *error);
/* These are borrowed until the next change, and NULL with an error if what the key names has gone.
 */
const RiftCreature *rift_creature(Tree *tree, const Key *key, Error *error);
const RiftWeapon *rift_weapon(const RiftCreature *creature, const Key *key, Error *error);
/* The model that a key's `variant` asks for: none, "+PART", "@MODEL" or "@MODEL+PART". */
ModelName rift_model_name(const RiftCreature *creature, Name variant);
