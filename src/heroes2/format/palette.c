/* KB.PAL, with the marker indices of Ironfist's BMPs laid over it. */
#include "creaturefs/heroes2/icn.h"

#include "creaturefs/image/picture_file.h"

#define BRIGHTEST 63

typedef struct {
    Pixel first, last;
    Role role;
    SwatchUse use;
    Colour colour; /* with alpha 0 and ROLE_RESERVED, the file's own */
} RoleSpan;

/* Each kind of shadow has an alpha of its own, by which it is known again after a move. None has
 * 128, which people pick for a shadow of their own and which would make it the faintest. */
static const RoleSpan spans[] = {
    {0, 0, ROLE_INVISIBLE, USE_PLAIN, {0, 255, 255, 0}},
    {1, 1, ROLE_SHADOW, USE_PLAIN, {13, 13, 15, 131}},
    {2, 2, ROLE_SHADOW, USE_PLAIN, {9, 9, 11, 141}},
    {3, 3, ROLE_SHADOW, USE_PLAIN, {5, 5, 7, 151}},
    {4, 4, ROLE_SHADOW, USE_PLAIN, {1, 1, 3, 161}},
    {5, 5, ROLE_INVISIBLE, USE_OUTLINE, {255, 255, 0, 0}},
    {6, 6, ROLE_SHADOW, USE_OUTLINE, {3, 1, 1, 161}},
    {7, 7, ROLE_SHADOW, USE_OUTLINE, {7, 5, 5, 151}},
    {8, 9, ROLE_RESERVED, USE_LIGHTEN, {201, 201, 255, 137}},
    {246, 253, ROLE_RESERVED, USE_LIGHTEN, {169, 169, 255, 137}},
    {214, 221, ROLE_RESERVED, USE_CYCLING, {0}},
    {231, 235, ROLE_RESERVED, USE_CYCLING, {0}},
    {236, 237, ROLE_RESERVED, USE_HIGHLIGHT, {0}},
    {238, 241, ROLE_RESERVED, USE_CYCLING, {0}},
    {254, 255, ROLE_RESERVED, USE_PLAIN, {0}},
};

/* The entries below the first colour, as H2Palette.bmp has them. */
static const Colour ironfist_marks[ICN_FIRST_COLOUR] = {
    {0, 255, 255, 255},   {255, 150, 255, 255}, {255, 100, 255, 255}, {255, 50, 255, 255},
    {255, 0, 255, 255},   {255, 255, 0, 255},   {180, 0, 255, 255},   {0, 255, 0, 255},
    {201, 201, 255, 255}, {185, 185, 255, 255},
};

bool kb_pal_check(Bytes bytes, Error *error)
{
    if (bytes.size != KB_PAL_SIZE)
        return FAIL(error, EDAMAGED, "it has %zu bytes, and a palette has %d", bytes.size,
                    KB_PAL_SIZE);
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] > BRIGHTEST)
            return FAIL(error, EDAMAGED, "offset %zu: %u is more than %d", i, bytes.data[i],
                        BRIGHTEST);
    return true;
}

Palette *icn_palette(const Blob *kb_pal)
{
    Palette *palette = palette_new(PALETTE_INDEXED_MAX);
    for (size_t i = 0; i < palette->count; i++) {
        const uint8_t *stored = kb_pal ? kb_pal->data + 3 * i : NULL;
        palette->swatches[i].colour =
            stored ? (Colour){(uint8_t)(4 * stored[0]), (uint8_t)(4 * stored[1]),
                              (uint8_t)(4 * stored[2]), 255}
                   : (Colour){(uint8_t)i, (uint8_t)i, (uint8_t)i, 255};
    }
    for (const RoleSpan *span = spans; span < spans + COUNT_OF(spans); span++) {
        for (Pixel i = span->first; i <= span->last; i++) {
            Swatch *swatch = &palette->swatches[i];
            swatch->role = (uint8_t)span->role;
            swatch->use = (uint8_t)span->use;
            if (span->role == ROLE_RESERVED && !span->colour.a)
                continue;
            swatch->colour = span->colour;
            swatch->colour.g = (uint8_t)(swatch->colour.g - 2 * (i - span->first));
        }
    }
    palette->shadow = ICN_DARKEST_SHADOW;
    palette->marks = ironfist_marks;
    palette->mark_count = COUNT_OF(ironfist_marks);
    if (!kb_pal)
        palette->why_no_colours =
            "with no palette only indices can be saved; put KB.PAL, the game's HEROES2.AGG or "
            "Ironfist's H2Palette.bmp beside the source";
    palette_finish(palette);
    return palette;
}

Palette *icn_palette_from_bmp(Bytes bytes, Error *error)
{
    SCOPED Picture *picture = bmp_read(bytes, error);
    if (!picture)
        return NULL;
    if (picture->table_count != PALETTE_INDEXED_MAX)
        return FAIL_NULL(error, EDAMAGED, "it has a table of %zu colours, and a palette has %d",
                         picture->table_count, PALETTE_INDEXED_MAX);
    SCOPED Blob *kb_pal = blob_new();
    for (const Colour *colour = picture->table; kb_pal->size < KB_PAL_SIZE; colour++)
        blob_append(kb_pal, (uint8_t[]){colour->r / 4, colour->g / 4, colour->b / 4}, 3);
    return icn_palette(kb_pal);
}
