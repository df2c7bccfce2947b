#include "creaturefs/image/palette.h"

#include "creaturefs/base/hash.h"

#include <string.h>

Palette *palette_new(size_t count)
{
    Palette *palette = NEW(Palette);
    palette->swatches = object_alloc(palette, count, sizeof(Swatch));
    palette->count = count;
    for (size_t i = 0; i < count; i++)
        palette->swatches[i].colour.a = 255;
    return palette;
}

Palette *palette_copy(const Palette *palette)
{
    Palette *copy = NEW(Palette);
    *copy = *palette;
    copy->swatches = object_alloc(copy, palette->count, sizeof(Swatch));
    memcpy(copy->swatches, palette->swatches, palette->count * sizeof(Swatch));
    return copy;
}

static bool is_taken(const Palette *palette, size_t index, Colour colour)
{
    for (size_t i = 0; i < palette->count; i++)
        if (i != index && same_rgb(palette->swatches[i].colour, colour))
            return true;
    return same_rgb(colour, (Colour){0});
}

/* Flips low bits only, so the colour stays what it was to the eye. */
static void make_rgb_unique(Palette *palette, size_t index)
{
    const Colour wanted = palette->swatches[index].colour;
    Colour tried = wanted;
    for (unsigned step = 1; is_taken(palette, index, tried); step++) {
        unsigned flips[3] = {0};
        for (unsigned bit = 0; bit < 15; bit++)
            flips[bit % 3] |= (step >> bit & 1) << (bit / 3);
        tried = (Colour){(uint8_t)(wanted.r ^ flips[2]), (uint8_t)(wanted.g ^ flips[1]),
                         (uint8_t)(wanted.b ^ flips[0]), wanted.a};
    }
    palette->swatches[index].colour = tried;
}

void palette_finish(Palette *palette)
{
    palette->swatches[palette->transparent].role = ROLE_INVISIBLE;
    palette->alpha_count = palette->spare_count = 0;
    palette->digest = hash_mix(palette->transparent, palette->shadow);
    for (size_t i = 0; i < palette->count; i++) {
        Swatch *swatch = &palette->swatches[i];
        if (!swatch->stored.a)
            swatch->stored = (Colour){swatch->colour.r, swatch->colour.g, swatch->colour.b, 255};
        if (swatch->role == ROLE_INVISIBLE)
            swatch->colour.a = 0;
        if (swatch->role == ROLE_INVISIBLE || swatch->role == ROLE_SHADOW)
            make_rgb_unique(palette, i);
        if (swatch->colour.a != 255)
            palette->alpha_count = i + 1;
        palette->spare_count += swatch->use == USE_SPARE;
        uint64_t meaning =
            (uint64_t)swatch->role << 16 | (uint64_t)swatch->range << 8 | swatch->use;
        palette->digest = hash_mix(palette->digest, meaning << 32 | pixel_of(swatch->colour));
    }
}

const char *swatch_purpose(const Swatch *swatch)
{
    static const char *const by_role[] = {[ROLE_PAINT] = "",
                                          [ROLE_RESERVED] = "special: not for new artwork",
                                          [ROLE_SHADOW] = "shadow",
                                          [ROLE_INVISIBLE] = "invisible"};
    static const char *const by_use[] = {[USE_OUTLINE] = "outline",
                                         [USE_CYCLING] = "cycling",
                                         [USE_HIGHLIGHT] = "highlight",
                                         [USE_LIGHTEN] = "lighten",
                                         [USE_SPARE] = "unused"};
    if (swatch->use == USE_OUTLINE && swatch->role == ROLE_SHADOW)
        return "outline over shadow";
    return swatch->use ? by_use[swatch->use] : by_role[swatch->role];
}
