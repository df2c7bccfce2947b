/* KB.PAL, with the marker indices of Ironfist's BMPs laid over it. */
#include "creaturefs/heroes2/icn.h"

#define BRIGHTEST 63

typedef struct {
    Pixel first, last;
    Role role;
    Colour colour; /* with alpha 0 and ROLE_RESERVED, the file's own */
} Span;

/* Each kind of shadow has an alpha of its own, by which it is known again after a move. None has
 * 128, which people pick for a shadow of their own and which would make it the faintest. */
static const Span spans[] = {
    {0, 0, ROLE_INVISIBLE, {0, 255, 255, 0}},
    {1, 1, ROLE_SHADOW, {13, 13, 15, 131}},
    {2, 2, ROLE_SHADOW, {9, 9, 11, 141}},
    {3, 3, ROLE_SHADOW, {5, 5, 7, 151}},
    {4, 4, ROLE_SHADOW, {1, 1, 3, 161}},
    {5, 5, ROLE_INVISIBLE, {255, 255, 0, 0}},
    {6, 6, ROLE_SHADOW, {3, 1, 1, 161}}, /* an outline over a shadow */
    {7, 7, ROLE_SHADOW, {7, 5, 5, 151}},
    {8, 9, ROLE_RESERVED, {201, 201, 255, 137}}, /* these lighten what is behind them */
    {246, 253, ROLE_RESERVED, {169, 169, 255, 137}},
    {214, 221, ROLE_RESERVED, {0}}, /* cycling */
    {231, 241, ROLE_RESERVED, {0}}, /* cycling, and the highlight */
    {254, 255, ROLE_RESERVED, {0}},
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
    for (const Span *span = spans; span < spans + COUNT_OF(spans); span++) {
        for (Pixel i = span->first; i <= span->last; i++) {
            Swatch *swatch = &palette->swatches[i];
            swatch->role = (uint8_t)span->role;
            if (span->role == ROLE_RESERVED && !span->colour.a)
                continue;
            swatch->colour = span->colour;
            swatch->colour.g = (uint8_t)(swatch->colour.g - 2 * (i - span->first));
        }
    }
    palette->shadow = ICN_DARKEST_SHADOW;
    palette_finish(palette);
    return palette;
}
