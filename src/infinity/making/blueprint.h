/* A new creature's creature.ini, judged: its scheme, prefix and slots. */
#pragma once

#include "infinity/creature/body.h"

#include "creaturefs/import/recipe.h"

/* An object. */
typedef struct {
    Name prefix, title;
    unsigned *numbers; /* of its slots */
    size_t number_count;
    IeSlot *slot;         /* their settings */
    const Blob *slot_ini; /* one for this prefix that the folder or the game has, or NULL */
    const Body *like;     /* or NULL */
    const Body *body;     /* `like`, else one of its own, which as a rule has no files */
} Blueprint;

Blueprint *blueprint_read(Tree *tree, const Recipe *recipe, Error *error);
