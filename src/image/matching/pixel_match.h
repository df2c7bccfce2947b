/* The rules by which one pixel of a picture becomes a value of one stored frame. */
#pragma once

#include "creaturefs/image/match.h"

/* An object. It borrows the picture and the part, and counts in the part's tallies. */
typedef struct Matcher Matcher;

/* Whether the picture's indices mean what the palette's do. */
bool gives_indices(const Picture *picture, const Palette *palette);

Matcher *matcher_new(const Picture *picture, MatchPart *part);
/* The value for a place, inside the picture or not, that held `was`. */
Pixel matcher_pixel(Matcher *matcher, int x, int y, Pixel was);

/* GIMP loads an indexed picture's partial alpha as opaque. */
static inline bool shows_entry(Colour colour, const Swatch *entry)
{
    return same_rgb(colour, entry->colour) && (colour.a == entry->colour.a || colour.a == 255);
}
