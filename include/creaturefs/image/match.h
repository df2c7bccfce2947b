/* Turns the pixels of a saved picture back into stored values, disturbing as few as it can. */
#pragma once

#include "creaturefs/image/nearest.h"
#include "creaturefs/image/picture.h"

/* The least alpha of a pixel that is stored as something visible. */
#define FAINTEST_VISIBLE 64

/* Some pixels of a picture. The first is counted from its top left corner. */
typedef struct {
    size_t count;
    int column, row;
    Pixel entry; /* of the palette, for the first */
} Tally;

/* One stored frame under the picture. Its bitmaps are in the picture's coordinates. */
typedef struct {
    const Bitmap *was; /* blank for a new frame */
    Nearest *nearest;  /* where new colours are looked for */
    /* The outcome. */
    const Bitmap *now; /* NULL if it is unchanged */
    bool takes_indices;
    Tally inexact; /* got a nearest colour that is not CLOSE_ENOUGH */
    Tally poor;    /* got one that is far off */
    Tally special; /* have the colour of an entry that new art does not get */
    Tally guessed; /* got any nearest colour */
    Tally unused;  /* of those, have exactly the colour of an entry that the frame did not use */
} MatchPart;

/* An object. */
typedef struct {
    MatchPart *parts; /* from back to front */
    size_t part_count;
    size_t difference; /* how many pixels have changed */
    bool is_solid;     /* it has no transparent pixel, and none was given back */
    bool was_flattened;
    Colour ground; /* onto which it was flattened */
} Match;

/* Takes over the holds on both. */
void match_add_part(Match *match, const Bitmap *was, Nearest *nearest);
/* Fills in the outcome, once. `served` is the canvas on which the parts were shown, or empty. */
void match_picture(Match *match, const Picture *picture, Rect served);
