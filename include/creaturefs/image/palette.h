/* Palettes: what each stored pixel value looks like, and what it means to the game. */
#pragma once

#include "creaturefs/base/blob.h"

typedef struct {
    uint8_t r, g, b, a;
} Colour;

/* An index into a palette or, where there is none, a packed Colour. */
typedef uint32_t Pixel;

typedef enum {
    ROLE_PAINT,     /* new artwork may use it */
    ROLE_RESERVED,  /* visible, but never chosen as a nearest colour: cycling colours, markers */
    ROLE_SHADOW,    /* dark, with an alpha of 128 or more */
    ROLE_INVISIBLE, /* alpha 0: the transparent entry, and outlines */
} Role;

typedef struct {
    Colour colour;
    uint8_t role;  /* a Role */
    uint8_t range; /* the false-colour range that it belongs to, counted from 1; 0 for none */
} Swatch;

/* An object. With up to 256 swatches its frames are indexed PNGs; with more they are RGBA. */
typedef struct {
    Swatch *swatches;
    size_t count;
    Pixel transparent;
    Pixel shadow; /* what a newly painted shadow becomes; without ROLE_SHADOW there are none */
    /* Set by palette_finish. */
    uint64_t digest;    /* equal for equal palettes */
    size_t alpha_count; /* swatches up to the last that is not opaque */
} Palette;

#define PALETTE_INDEXED_MAX 256

/* Opaque black paint throughout. */
Palette *palette_new(size_t count);
Palette *palette_copy(const Palette *palette);
/* Call once the swatches are set. Makes the transparent one invisible, and nudges the RGB of every
 * shadow and invisible one until it is its own and not black. */
void palette_finish(Palette *palette);

/* GIMP's palette format. Reading fills `colours`, and demands exactly `count` of them. */
Blob *gpl_write(const Palette *palette, const char *title);
bool gpl_read(Bytes bytes, Colour *colours, size_t count, Error *error);

static inline Pixel pixel_of(Colour colour)
{
    return colour.r | (Pixel)colour.g << 8 | (Pixel)colour.b << 16 | (Pixel)colour.a << 24;
}

static inline Colour colour_of(const Palette *palette, Pixel pixel)
{
    if (palette)
        return palette->swatches[pixel].colour;
    return (Colour){(uint8_t)pixel, (uint8_t)(pixel >> 8), (uint8_t)(pixel >> 16),
                    (uint8_t)(pixel >> 24)};
}

static inline bool same_rgb(Colour a, Colour b)
{
    return a.r == b.r && a.g == b.g && a.b == b.b;
}
