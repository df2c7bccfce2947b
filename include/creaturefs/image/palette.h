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

/* Why an entry is no plain paint, where its role does not say. */
typedef enum {
    USE_PLAIN,
    USE_OUTLINE,
    USE_CYCLING,
    USE_HIGHLIGHT,
    USE_LIGHTEN,
    USE_SPARE, /* of a fitted palette: it has no colour yet, and a later picture may give it one */
} SwatchUse;

typedef struct {
    Colour colour;
    uint8_t role;  /* a Role */
    uint8_t range; /* the false-colour range that it belongs to, counted from 1; 0 for none */
    uint8_t use;   /* a SwatchUse */
    Colour stored; /* opaque, and not nudged; palette_finish sets it if its alpha is 0 */
} Swatch;

/* An object. With up to 256 swatches its frames are indexed PNGs; with more they are RGBA. */
typedef struct {
    Swatch *swatches;
    size_t count;
    Pixel transparent;
    Pixel shadow; /* what a newly painted shadow becomes; without ROLE_SHADOW there are none */
    /* How the tables of the game's other tools begin. A picture with one gives its indices. */
    const Colour *marks;
    size_t mark_count;
    const char *why_no_colours; /* static text, if its colours only stand in for unknown ones */
    /* Set by palette_finish. */
    uint64_t digest;    /* equal for equal palettes */
    size_t alpha_count; /* swatches up to the last that is not opaque */
    size_t spare_count;
} Palette;

#define PALETTE_INDEXED_MAX 256

/* Opaque black paint throughout. */
Palette *palette_new(size_t count);
Palette *palette_copy(const Palette *palette);
/* Call once the swatches are set. Makes the transparent one invisible, and nudges the RGB of every
 * shadow and invisible one until it is its own and not black. */
void palette_finish(Palette *palette);

/* A word or two, or "" for paint. */
const char *swatch_purpose(const Swatch *swatch);

typedef struct {
    Colour colour;
    bool has_stored; /* its name tells which colour it was nudged from */
    Colour stored;
} GplEntry;

/* GIMP's palette format. Reading fills `entries`, and demands exactly `count` of them. */
Blob *gpl_write(const Palette *palette, const char *title);
bool gpl_read(Bytes bytes, GplEntry *entries, size_t count, Error *error);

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

static inline Colour colour_over(Colour top, Colour under)
{
    if (top.a == 255 || !under.a)
        return top;
    unsigned through = under.a * (255U - top.a) / 255, alpha = top.a + through;
    return (Colour){(uint8_t)(((unsigned)top.r * top.a + under.r * through) / alpha),
                    (uint8_t)(((unsigned)top.g * top.a + under.g * through) / alpha),
                    (uint8_t)(((unsigned)top.b * top.a + under.b * through) / alpha),
                    (uint8_t)alpha};
}
