#include "palettes.h"

#include "infinity/format/plt.h"
#include "infinity/source/key.h"

#define WIDE_RANGE_SHADES 32

const char *const colour_tables[] = {
    [TABLE_RANGES] = "RANGES12.BMP",
    [TABLE_OLD_RANGES] = "MPALETTE.BMP",
    [TABLE_GEMRB_RANGES] = GEMRB_RANGES_PICTURE,
    [TABLE_WIDE_RANGES] = "PAL32.BMP",
    [TABLE_DOLLS] = "MPAL256.BMP",
    NULL,
};

static const Colour shadow = {0, 0, 0, 128}, green = {0, 255, 0, 0};
/* Colours at the shadow's index that no artwork has: that of the games' tools, and that of
 * the BAMs which creaturefs made before it fitted palettes. */
static const Colour pink_shadow_mark = {255, 101, 151, 0}, old_shadow_mark = {1, 2, 3, 0};

/* In the entries of a fitted palette that have no colour yet. */
static const Colour spare_mark = {253, 1, 253, 0};

/* An ordinary adventurer: the row in the game's tables, and our own colour for want of them. */
static const struct {
    int row;
    Colour middle;
} outfit[RANGE_COUNT] = {
    [RANGE_METAL] = {30, {150, 152, 160, 255}},     [RANGE_MINOR_CLOTH] = {37, {176, 146, 84, 255}},
    [RANGE_MAJOR_CLOTH] = {57, {62, 98, 148, 255}}, [RANGE_SKIN] = {12, {200, 146, 112, 255}},
    [RANGE_LEATHER] = {23, {118, 80, 48, 255}},     [RANGE_ARMOUR] = {28, {134, 138, 144, 255}},
    [RANGE_HAIR] = {2, {104, 66, 36, 255}},
};

static const Range plt_materials[PLT_MATERIALS] = {
    RANGE_SKIN,    RANGE_HAIR,        RANGE_METAL,       RANGE_ARMOUR,
    RANGE_LEATHER, RANGE_MINOR_CLOTH, RANGE_MAJOR_CLOTH,
};

static const Range wide_materials[RANGE_COUNT] = {
    RANGE_SKIN,        RANGE_MAJOR_CLOTH, RANGE_HAIR,   RANGE_LEATHER,
    RANGE_MINOR_CLOTH, RANGE_METAL,       RANGE_ARMOUR,
};

static uint8_t shaded(int middle, double light)
{
    return (uint8_t)(light < 0.5 ? middle * (0.15 + 1.7 * light)
                                 : middle + (255 - middle) * 1.3 * (light - 0.5));
}

static int row_of(const Dye *dye, Range range)
{
    return dye ? dye->rows[range] : outfit[range].row;
}

/* A shade from the game's table, at `across` of its width; else ours at `light`. Both are 0 to 1.
 */
static Colour natural_colour(Range range, const Picture *ramps, int row, double across,
                             double light)
{
    if (ramps && row < ramps->box.height) {
        Colour shade = picture_at(ramps, (int)(across * (ramps->box.width - 1) + 0.5), row);
        return (Colour){shade.r, shade.g, shade.b, 255};
    }
    Colour middle = outfit[range].middle;
    return (Colour){shaded(middle.r, light), shaded(middle.g, light), shaded(middle.b, light), 255};
}

/* An entry's fourth byte means "opaque" both as 0 and as 255. Our own BAMs have 255 in the last
 * entry alone, by which their shadow and spare entries are known before they are a creature's. */
static bool is_ours(const Bam *bam)
{
    for (size_t i = 0; i < BAM_COLOURS; i++)
        if (bam->palette[i].a != (i == BAM_COLOURS - 1 ? 255 : 0))
            return false;
    return !bam->transparent;
}

Colouring colouring_of(const Bam *bam, Colouring known)
{
    Colour mark = bam->palette[BAM_SHADOW];
    known.false_colour = !known.wide_ranges && (known.false_colour || has_stand_ins(bam->palette));
    known.has_shadow |=
        known.false_colour || same_rgb(mark, pink_shadow_mark) || same_rgb(mark, old_shadow_mark);
    known.has_shadow |= same_rgb(mark, shadow) && is_ours(bam);
    return known;
}

static size_t wide_ranges_start(Colouring colouring)
{
    return BAM_COLOURS - colouring.wide_ranges * WIDE_RANGE_SHADES;
}

Palette *bam_palette(const Bam *bam, Colouring colouring)
{
    Palette *palette = palette_new(BAM_COLOURS);
    bool may_have_spares = is_ours(bam);
    for (size_t i = 0; i < BAM_COLOURS; i++) {
        Swatch *swatch = &palette->swatches[i];
        swatch->colour = bam->palette[i];
        if (!swatch->colour.a)
            swatch->colour.a = 255;
        if (colouring.false_colour)
            swatch->range = range_of_index(i);
        else if (i >= wide_ranges_start(colouring))
            swatch->range = (uint8_t)(1 + (i - wide_ranges_start(colouring)) / WIDE_RANGE_SHADES);
        if (same_rgb(swatch->colour, green) || (colouring.false_colour && !swatch->range))
            swatch->role = ROLE_RESERVED;
        if (i > BAM_SHADOW && may_have_spares && same_rgb(swatch->colour, spare_mark)) {
            swatch->role = ROLE_RESERVED;
            swatch->use = USE_SPARE;
        }
    }
    palette->transparent = palette->shadow = bam->transparent;
    if (colouring.has_shadow && bam->transparent != BAM_SHADOW) {
        palette->shadow = BAM_SHADOW;
        Colour stored = bam->palette[BAM_SHADOW];
        palette->swatches[BAM_SHADOW] =
            (Swatch){shadow, ROLE_SHADOW, .stored = {stored.r, stored.g, stored.b, 255}};
    }
    palette_finish(palette);
    return palette;
}

static void fill_ranges(Colour *colours, const Picture *ramps, const Dye *dye)
{
    colours[RANGES_START - 2] = colours[RANGES_START - 1] = (Colour){0, 0, 0, 255};
    Colour *next = colours + RANGES_START;
    for (Range range = 0; range < RANGE_COUNT; range++) {
        for (int shade = 0; shade < RANGE_SHADES; shade++) {
            double across = shade / (RANGE_SHADES - 1.0);
            *next++ = natural_colour(range, ramps, row_of(dye, range), across, 1 - across);
        }
    }
    blend_ranges(colours);
}

static void fill_wide_ranges(Colour *colours, Colouring colouring, const Picture *ramps,
                             const Dye *dye)
{
    size_t start = wide_ranges_start(colouring);
    for (size_t i = 0; start + i < BAM_COLOURS; i++) {
        Colour *colour = &colours[start + i];
        double across = (double)(i % WIDE_RANGE_SHADES) / (WIDE_RANGE_SHADES - 1);
        double light = (colour->r + colour->g + colour->b) / (3 * 255.0);
        Range material = wide_materials[i / WIDE_RANGE_SHADES];
        int row = dye ? dye->rows[i / WIDE_RANGE_SHADES] : outfit[material].row;
        *colour = natural_colour(material, ramps, row, across, light);
    }
}

Palette *bam_natural_palette(const Palette *stored, Colouring colouring, const Picture *ramps,
                             const Picture *replacement, const Dye *dye)
{
    Colour colours[BAM_COLOURS];
    for (size_t i = 0; i < BAM_COLOURS; i++)
        colours[i] = replacement && i < replacement->table_count ? replacement->table[i]
                                                                 : stored->swatches[i].colour;
    if (colouring.false_colour)
        fill_ranges(colours, ramps, dye);
    fill_wide_ranges(colours, colouring, ramps, dye);
    Palette *natural = palette_copy(stored);
    for (size_t i = 0; i < BAM_COLOURS; i++)
        if (i != stored->transparent && i != stored->shadow)
            natural->swatches[i].colour = colours[i];
    palette_finish(natural);
    return natural;
}

static Palette *finish_plt_palette(Palette *palette)
{
    /* Every material's last shade means "transparent", and decodes as the first's. */
    for (size_t i = PLT_TRANSPARENT; i < PLT_SHADOW; i += PLT_SHADES)
        palette->swatches[i] = (Swatch){green, ROLE_INVISIBLE, .range = 0};
    palette->transparent = PLT_TRANSPARENT;
    palette->shadow = PLT_SHADOW;
    palette->swatches[PLT_SHADOW] = (Swatch){shadow, ROLE_SHADOW, .range = 0};
    palette_finish(palette);
    return palette;
}

Palette *plt_palette(void)
{
    Palette *palette = palette_new(PLT_SHADOW + 1);
    for (int i = 0; i < PLT_SHADOW; i++) {
        int material = i / PLT_SHADES, shade = i % PLT_SHADES;
        /* One step up, so that the darkest shades of the materials differ too. */
        Colour colour = stand_in_colour(plt_materials[material], shade + 1, 0);
        palette->swatches[i] = (Swatch){colour, ROLE_PAINT, .range = (uint8_t)(material + 1)};
    }
    return finish_plt_palette(palette);
}

Palette *plt_natural_palette(const Picture *ramps, const Dye *dye)
{
    Palette *palette = palette_new(PLT_SHADOW + 1);
    for (int i = 0; i < PLT_SHADOW; i++) {
        double light = (i % PLT_SHADES) / (PLT_SHADES - 1.0);
        Range material = plt_materials[i / PLT_SHADES];
        palette->swatches[i].colour =
            natural_colour(material, ramps, row_of(dye, material), light, light);
    }
    return finish_plt_palette(palette);
}

void paint_stock_colours(Colour *colours)
{
    for (size_t i = 0; i < BAM_COLOURS; i++)
        colours[i] = spare_mark;
    colours[0] = green;
    colours[BAM_SHADOW] = (Colour){0};
    colours[BAM_COLOURS - 1].a = 255; /* see is_ours */
}
