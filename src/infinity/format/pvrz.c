#include "pvrz.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#define FORMAT_DXT1 7
#define FORMAT_DXT5 11
#define BLOCK_SIDE 4
#define BLOCK_PIXELS 16
#define HALF_BLOCK 8 /* the bytes of the colours, and of DXT5's alphas */

static size_t blocks_along(int side)
{
    return (size_t)(side + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

static size_t block_size(const Pvrz *texture)
{
    return texture->is_dxt5 ? 2 * HALF_BLOCK : HALF_BLOCK;
}

static bool read_texture(Pvrz *texture, Bytes bytes, Error *error)
{
    if (!bytes_begin_with(bytes, "PVR\3"))
        return FAIL(error, EDAMAGED, "offset 0: the signature is not that of a PVR 3 texture");
    Reader reader = reader_at(bytes, 8);
    uint64_t format = reader_number(&reader, 8);
    reader_take(&reader, 8); /* colour space, channel type */
    uint32_t height = reader_u32(&reader), width = reader_u32(&reader);
    reader_take(&reader, 16); /* depth, surfaces, faces, mip levels */
    reader_take(&reader, reader_u32(&reader));
    if (!reader_check(&reader, "the header", error))
        return false;
    if (format != FORMAT_DXT1 && format != FORMAT_DXT5)
        return FAIL(error, ENOTSUP, "offset 8: pixel format %llu is neither DXT1 nor DXT5",
                    (unsigned long long)format);
    if (width > LIMIT_FRAME_SIDE || height > LIMIT_FRAME_SIDE)
        return FAIL(error, EFBIG, "offset 24: %u x %u pixels are over the limit of %d a side",
                    width, height, LIMIT_FRAME_SIDE);
    texture->width = (int)width;
    texture->height = (int)height;
    texture->is_dxt5 = format == FORMAT_DXT5;
    size_t count = blocks_along(texture->width) * blocks_along(texture->height);
    texture->blocks = reader_take(&reader, count * block_size(texture));
    return reader_check(&reader, "the texture", error);
}

Pvrz *pvrz_read(Bytes bytes, Error *error)
{
    Reader reader = reader_at(bytes, 0);
    uint32_t size = reader_u32(&reader);
    if (!reader_check(&reader, "the header", error))
        return NULL;
    SCOPED Pvrz *texture = NEW(Pvrz);
    Bytes stream = reader_bytes(&reader, reader_left(&reader));
    const Blob *plain = object_adopt(texture, inflate_exactly(stream, size, error));
    return plain && read_texture(texture, bytes_of(plain), error) ? hold(texture) : NULL;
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

static void decode_colours(Reader *block, bool always_four, Colour *out)
{
    unsigned first = reader_u16(block), second = reader_u16(block);
    Colour choices[4] = {widen(first), widen(second)};
    if (always_four || first > second) {
        choices[2] = mix_colours(choices[0], 2, choices[1]);
        choices[3] = mix_colours(choices[1], 2, choices[0]);
    } else {
        choices[2] = mix_colours(choices[0], 1, choices[1]);
    }
    uint32_t selectors = reader_u32(block);
    for (size_t i = 0; i < BLOCK_PIXELS; i++)
        out[i] = choices[selectors >> (2 * i) & 3];
}

static void decode_alphas(Reader *block, Colour *out)
{
    uint8_t first = reader_u8(block), second = reader_u8(block);
    uint8_t choices[8] = {first, second, [7] = 255};
    unsigned steps = first > second ? 7 : 5;
    for (unsigned i = 1; i < steps; i++)
        choices[i + 1] = mix(first, steps - i, second, i);
    uint64_t selectors = reader_number(block, 6);
    for (size_t i = 0; i < BLOCK_PIXELS; i++)
        out[i].a = choices[selectors >> (3 * i) & 7];
}

static void decode_block(const Pvrz *texture, int x, int y, Colour *out)
{
    size_t size = block_size(texture);
    size_t number =
        (size_t)(y / BLOCK_SIDE) * blocks_along(texture->width) + (size_t)(x / BLOCK_SIDE);
    Bytes block = {texture->blocks + number * size, size};
    Reader colours = reader_at(block, size - HALF_BLOCK), alphas = reader_at(block, 0);
    decode_colours(&colours, texture->is_dxt5, out);
    if (texture->is_dxt5)
        decode_alphas(&alphas, out);
}

void pvrz_draw(const Pvrz *texture, Rect source, Bitmap *bitmap, int x, int y)
{
    source.width = MIN(source.width, texture->width - source.x);
    source.height = MIN(source.height, texture->height - source.y);
    if (rect_is_empty(source))
        return;
    int right = source.x + source.width, bottom = source.y + source.height;
    for (int top = source.y - source.y % BLOCK_SIDE; top < bottom; top += BLOCK_SIDE) {
        for (int left = source.x - source.x % BLOCK_SIDE; left < right; left += BLOCK_SIDE) {
            Colour colours[BLOCK_PIXELS];
            decode_block(texture, left, top, colours);
            for (int i = 0; i < BLOCK_PIXELS; i++) {
                int from_x = left + i % BLOCK_SIDE, from_y = top + i / BLOCK_SIDE;
                int to_x = x + from_x - source.x, to_y = y + from_y - source.y;
                if (rect_contains(source, from_x, from_y) && rect_contains(bitmap->box, to_x, to_y))
                    bitmap->pixels[rect_index(bitmap->box, to_x, to_y)] =
                        colours[i].a ? pixel_of(colours[i]) : bitmap->blank;
            }
        }
    }
}
