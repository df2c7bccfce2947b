#include "tint.h"

#define SHADES 31

static const Colour tints[] = {
    {226, 184, 140, 255}, {130, 170, 220, 255}, {214, 124, 104, 255}, {146, 196, 128, 255},
    {232, 206, 112, 255}, {178, 146, 208, 255}, {120, 200, 196, 255}, {214, 200, 180, 255},
};

Colour mesh_tint(size_t mesh)
{
    return tints[mesh % COUNT_OF(tints)];
}

static uint8_t shaded(uint8_t value, size_t shade)
{
    return (uint8_t)(value * (shade + 1) / SHADES);
}

Palette *tint_palette(void)
{
    Palette *palette = palette_new(1 + COUNT_OF(tints) * SHADES);
    for (size_t i = 0; i + 1 < palette->count; i++) {
        Colour tint = tints[i / SHADES];
        size_t shade = i % SHADES;
        palette->swatches[i + 1].colour =
            (Colour){shaded(tint.r, shade), shaded(tint.g, shade), shaded(tint.b, shade), tint.a};
    }
    palette_finish(palette);
    return palette;
}

Pixel tint_pixel(size_t mesh, float light)
{
    size_t shade = light >= 1 ? SHADES - 1 : light > 0 ? (size_t)(light * SHADES) : 0;
    return (Pixel)(1 + mesh % COUNT_OF(tints) * SHADES + MIN(shade, SHADES - 1));
}
