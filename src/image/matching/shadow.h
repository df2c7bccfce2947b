/* Telling a drawn shadow from the soft edge of dark paint. */
#pragma once

#include "creaturefs/image/match.h"

#define DENSEST_SHADOW 223
#define LIGHTEST_SHADOW 64

static inline bool may_be_shadow(Colour colour)
{
    return colour.a >= FAINTEST_VISIBLE && colour.a <= DENSEST_SHADOW &&
           MAX(colour.r, MAX(colour.g, colour.b)) < LIGHTEST_SHADOW;
}

/* An object: for each pixel of the picture, whether it is shadow. */
bool *find_shadows(const Picture *picture);
