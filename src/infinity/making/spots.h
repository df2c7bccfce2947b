/* Where a body's animations lie, or would lie. This follows from the table that reading uses. */
#pragma once

#include "infinity/view/outfit.h"

/* One action from one side. */
typedef struct {
    MoveView view;
    Name action, orientation; /* as the tree calls them */
    const Layout *layout;
    CyclePlace place;
} Spot;

/* An object. The sides of an action follow each other, clockwise. */
typedef struct {
    Spot *items;
    size_t count;
} Spots;

/* All that the scheme has room for. The body need not have any files yet. */
Spots *body_spots(Tree *tree, const Body *body, Error *error);
/* The spot of that action and side, or NULL. Borrowed. */
const Spot *spots_find(const Spots *spots, const char *action, unsigned side);

/* `pattern` is that of the spot's move, or its twin. */
Name spot_file(const Body *body, const Spot *spot, const char *pattern, unsigned part);
/* How many cycles reach to the end of the spot's block. */
size_t spot_block_end(const Spot *spot);
/* How many cycles the games' own files of this kind have, filler included. */
size_t spot_file_cycles(const Body *body, const Spot *spot);
