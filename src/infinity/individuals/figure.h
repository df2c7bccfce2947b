/* How one individual is drawn: its body, the layers of what it holds, and the colours of each. */
#pragma once

#include "infinity/creature/roster.h"
#include "infinity/format/cre.h"
#include "infinity/format/itm.h"

#include "creaturefs/tree/tree.h"

/* Borrowed until the next change. */
typedef struct {
    const IeSlot *slot;
    const Body *body; /* NULL if its art is absent */
    const Creature *creature;
    Name outfit;                       /* a weapon's folder of that creature */
    Name items[PART_COUNT];            /* the ITM of each part, or NULL; the body's is the armour */
    const IeLayer *layers[PART_COUNT]; /* NULL for the body, and where an item does not show */
    Dye dyes[PART_COUNT];
    unsigned wide_ranges;
} CreFigure;

/* Items that are absent or damaged are left out. Fails if the CRE is either. */
bool figure_of(Tree *tree, Name file, CreFigure *figure, Error *error);
/* The folder of the outfit, for a figure that has a body. */
Answer figure_find_outfit(Tree *tree, const CreFigure *figure, Node *found, Error *error);
