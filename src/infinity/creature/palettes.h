/* The palettes of sprites: as they are edited, and in natural colours for previews. */
#pragma once

#include "creaturefs/image/picture_file.h"
#include "creaturefs/infinity/bam.h"
#include "creaturefs/infinity/false_colour.h"

enum { TABLE_RANGES, TABLE_OLD_RANGES, TABLE_GEMRB_RANGES, TABLE_WIDE_RANGES, TABLE_DOLLS };

/* The pictures from which natural colours come, then NULL. */
extern const char *const colour_tables[];

/* What a BAM's palette means, which the file does not say. */
typedef struct {
    bool has_shadow;
    bool false_colour;
    unsigned wide_ranges; /* Planescape's kind of false colour: how many ranges of 32 shades */
} Colouring;

/* Adds what the stored colours give away. */
Colouring colouring_of(const Bam *bam, Colouring known);
Palette *bam_palette(const Bam *bam, Colouring colouring);
/* `ramps` is the game's table for this kind of false colour; it and `replacement` may be NULL.
 * Without a `dye` it is an ordinary adventurer's. */
Palette *bam_natural_palette(const Palette *stored, Colouring colouring, const Picture *ramps,
                             const Picture *replacement, const Dye *dye);

/* Stand-in hues, so that each material and shade has a colour of its own. */
Palette *plt_palette(void);
Palette *plt_natural_palette(const Picture *ramps, const Dye *dye);

/* The 256 colours of a new BAM, as stored: transparent, shadow, and spare ones to be fitted. */
void paint_stock_colours(Colour *colours);
