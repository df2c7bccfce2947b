/* Turns the pixels of a saved picture back into stored values, disturbing as few as it can. */
#pragma once

#include "creaturefs/image/picture.h"
#include "creaturefs/image/sprite.h"

#define FAINTEST_VISIBLE 64
#define DENSEST_SHADOW 223
#define LIGHTEST_SHADOW 64

static inline bool may_be_shadow(Colour colour)
{
    return colour.a >= FAINTEST_VISIBLE && colour.a <= DENSEST_SHADOW &&
           MAX(colour.r, MAX(colour.g, colour.b)) < LIGHTEST_SHADOW;
}

typedef struct Matcher Matcher;

/* Borrows both. In a new frame nothing is protected, so invisible markers are taken too. */
Matcher *matcher_new(const Picture *picture, const Palette *palette, bool is_new_frame);
/* The value for a place, inside the picture or not, that held `was`. */
Pixel matcher_pixel(Matcher *matcher, int x, int y, Pixel was);
/* How many pixels so far got a colour that is far from the one painted. */
size_t matcher_poor_count(const Matcher *matcher);
/* Whether the picture's indices are taken as they are. */
bool matcher_takes_indices(const Matcher *matcher);
