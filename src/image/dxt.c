#include "creaturefs/image/dxt.h"

#include "creaturefs/base/reader.h"

#define HALF_TILE 8 /* the bytes of the colours, and of the alphas before them */

static size_t tiles_along(int side)
{
    return (size_t)(side + DXT_TILE_SIDE - 1) / DXT_TILE_SIDE;
}

static size_t tile_size(DxtKind kind)
{
    return kind == DXT1 ? HALF_TILE : 2 * HALF_TILE;
}

size_t dxt_size(DxtKind kind, int width, int height)
{
    return tiles_along(width) * tiles_along(height) * tile_size(kind);
}

static Colour widen(unsigned packed)
{
    unsigned r = packed >> 11, g = packed >> 5 & 63, b = packed & 31;
    return (Colour){(uint8_t)(r << 3 | r >> 2), (uint8_t)(g << 2 | g >> 4),
                    (uint8_t)(b << 3 | b >> 2), 255};
}

static uint8_t mix(unsigned a, unsigned a_parts, unsigned b, unsigned b_parts)
{
    return (uint8_t)((a * a_parts + b * b_parts) / (a_parts + b_parts));
}

static Colour mix_colours(Colour a, unsigned a_parts, Colour b)
{
    return (Colour){mix(a.r, a_parts, b.r, 1), mix(a.g, a_parts, b.g, 1), mix(a.b, a_parts, b.b, 1),
                    255};
}

static void decode_colours(Reader *tile, bool always_four, Colour *out)
{
    unsigned first = reader_u16(tile), second = reader_u16(tile);
    Colour choices[4] = {widen(first), widen(second)};
    if (always_four || first > second) {
        choices[2] = mix_colours(choices[0], 2, choices[1]);
        choices[3] = mix_colours(choices[1], 2, choices[0]);
    } else {
        choices[2] = mix_colours(choices[0], 1, choices[1]);
    }
    uint32_t selectors = reader_u32(tile);
    for (size_t i = 0; i < DXT_TILE_PIXELS; i++)
        out[i] = choices[selectors >> (2 * i) & 3];
}

static void decode_graded_alphas(Reader *tile, Colour *out)
{
    uint8_t first = reader_u8(tile), second = reader_u8(tile);
    uint8_t choices[8] = {first, second, [7] = 255};
    unsigned steps = first > second ? 7 : 5;
    for (unsigned i = 1; i < steps; i++)
        choices[i + 1] = mix(first, steps - i, second, i);
    uint64_t selectors = reader_number(tile, 6);
    for (size_t i = 0; i < DXT_TILE_PIXELS; i++)
        out[i].a = choices[selectors >> (3 * i) & 7];
}

static void decode_plain_alphas(Reader *tile, Colour *out)
{
    uint64_t alphas = reader_number(tile, HALF_TILE);
    for (size_t i = 0; i < DXT_TILE_PIXELS; i++)
        out[i].a = (uint8_t)((alphas >> (4 * i) & 15) * 17);
}

void dxt_decode_tile(DxtKind kind, const uint8_t *tiles, int width, int x, int y, Colour *out)
{
    size_t size = tile_size(kind);
    size_t number = (size_t)(y / DXT_TILE_SIDE) * tiles_along(width) + (size_t)(x / DXT_TILE_SIDE);
    Bytes tile = {tiles + number * size, size};
    Reader colours = reader_at(tile, size - HALF_TILE), alphas = reader_at(tile, 0);
    decode_colours(&colours, kind != DXT1, out);
    if (kind == DXT3)
        decode_plain_alphas(&alphas, out);
    else if (kind == DXT5)
        decode_graded_alphas(&alphas, out);
}
