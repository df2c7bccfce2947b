/* Finds the paint of a palette that is nearest to a colour. It gets faster with use, so one serves
 * all the pictures of a palette. */
#pragma once

#include "creaturefs/image/palette.h"

/* An object, which holds the palette. */
typedef struct Nearest Nearest;

Nearest *nearest_new(const Palette *palette);
const Palette *nearest_palette(const Nearest *nearest); /* borrowed */
/* The lowest of equally near entries; the transparent one if the palette has no paint. */
Pixel nearest_paint(Nearest *nearest, Colour colour);
/* The same within a false-colour range. */
Pixel nearest_in_range(const Nearest *nearest, Colour colour, uint8_t range);

/* A distance of two levels in each channel, which nobody sees. */
#define CLOSE_ENOUGH (3 * 2 * 2)

/* Squared, in RGB. */
static inline int colour_distance(Colour a, Colour b)
{
    int red = a.r - b.r, green = a.g - b.g, blue = a.b - b.b;
    return red * red + green * green + blue * blue;
}

/* Squared, in RGBA. */
static inline int colour_distance_with_alpha(Colour a, Colour b)
{
    return colour_distance(a, b) + (a.a - b.a) * (a.a - b.a);
}
