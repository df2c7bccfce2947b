/* A reel is the animations that one Aseprite file or sheet holds. */
#pragma once

#include "creaturefs/tree/sequence.h"

#define MOST_STEPS_OF_A_BODY 1000

typedef struct {
    const char *name; /* "sw" in an action's reel, and "walk/sw" in a body's */
    Node folder;
    const Sequence *sequence;
} ReelAnimation;

/* An object. */
typedef struct {
    ReelAnimation *animations; /* at least one */
    size_t count, step_count;
    Rect canvas;
    const Palette *palette; /* the first that an indexed picture could have, or NULL */
    bool is_indexed;        /* every step has that palette */
    uint64_t stamp;
} Reel;

/* What the `index` of a reel's node says that its key is of. */
enum { REEL_OF_BODY, REEL_OF_ACTION };

/* Fails with ENOENT where there is no reel. */
Reel *reel_of(Tree *tree, const Node *file, Error *error);
/* FOUND if an entry of an action's folder is an animation that belongs in its reel. */
Answer find_reel_sequence(Tree *tree, const Node *entry, Sequence **sequence, Error *error);

/* For an action whose listing is still being made. The reel may be empty. */
Reel *reel_of_sides(Tree *tree, const Listing *sides, Error *error);
