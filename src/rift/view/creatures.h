/* Sorting a game's files into creatures. */
#pragma once

#include "creaturefs/tree/catalogue.h"

typedef struct {
    Name set, kfb;
    Name folder; /* the set, unless two KFBs have the same */
} RiftWeapon;

/* The `detail` of a Creature. */
typedef struct {
    Name stem;       /* what the names of its sequences begin with */
    Name kfm, model; /* NULL if it has none */
    RiftWeapon *weapons;
    size_t weapon_count;
} RiftCreature;

bool rift_catalogue(Tree *tree, Catalogue *catalogue, Error *error);
/* These are borrowed until the next change, and NULL with an error if what the key names has gone.
 */
const RiftCreature *rift_creature(Tree *tree, const Key *key, Error *error);
const RiftWeapon *rift_weapon(const RiftCreature *creature, const Key *key, Error *error);
