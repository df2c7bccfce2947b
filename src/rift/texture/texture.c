#include "texture.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#define LARGEST_LEVEL (1 << (MOST_TEXTURE_LEVELS - 1))

static Texels *texels_new(int width, int height)
{
    Texels *texels = NEW(Texels);
    size_t count = (size_t)width * (size_t)height;
    *texels = (Texels){width, height, object_alloc(texels, count, sizeof(Colour))};
    return texels;
}

static void decode_tiles(const StoredPixels *stored, Texels *out)
{
    for (int top = 0; top < out->height; top += DXT_TILE_SIDE) {
        for (int left = 0; left < out->width; left += DXT_TILE_SIDE) {
            Colour tile[DXT_TILE_PIXELS];
            dxt_decode_tile(stored->compression, stored->data.data, out->width, left, top, tile);
            size_t columns = (size_t)MIN(DXT_TILE_SIDE, out->width - left);
            for (int row = 0; row < MIN(DXT_TILE_SIDE, out->height - top); row++)
                memcpy(&out->colours[(top + row) * out->width + left], &tile[row * DXT_TILE_SIDE],
                       columns * sizeof(Colour));
        }
    }
}

static uint8_t channel_of(uint32_t bits, uint32_t mask)
{
    if (!mask)
        return UINT8_MAX;
    int shift = __builtin_ctz(mask);
    uint64_t value = (bits & mask) >> shift, most = mask >> shift;
    return (uint8_t)(most == UINT8_MAX ? value : (value * UINT8_MAX + most / 2) / most);
}

static void decode_pixels(const StoredPixels *stored, Texels *out)
{
    Reader reader = reader_at(stored->data, 0);
    const uint32_t *masks = stored->masks;
    for (Colour *colour = out->colours; reader_left(&reader); colour++) {
        uint32_t bits = (uint32_t)reader_number(&reader, stored->bytes_per_pixel);
        if (stored->palette.size) {
            Reader entry = reader_at(stored->palette, sizeof(Colour) * bits);
            bits = reader_u32(&entry);
        }
        *colour = (Colour){channel_of(bits, masks[0]), channel_of(bits, masks[1]),
                           channel_of(bits, masks[2]), channel_of(bits, masks[3])};
    }
}

Texels *texture_decode(const Texture *texture)
{
    const StoredPixels *stored = &texture->stored;
    Texels *texels = texels_new((int)stored->width, (int)stored->height);
    if (stored->compression)
        decode_tiles(stored, texels);
    else
        decode_pixels(stored, texels);
    return texels;
}

static Colour mean_of(Colour a, Colour b, Colour c, Colour d)
{
    return (Colour){
        (uint8_t)((a.r + b.r + c.r + d.r + 2) / 4), (uint8_t)((a.g + b.g + c.g + d.g + 2) / 4),
        (uint8_t)((a.b + b.b + c.b + d.b + 2) / 4), (uint8_t)((a.a + b.a + c.a + d.a + 2) / 4)};
}

static Texels *halved(const Texels *from)
{
    Texels *half = texels_new((from->width + 1) / 2, (from->height + 1) / 2);
    Colour *out = half->colours;
    for (int y = 0; y < from->height; y += 2) {
        const Colour *upper = &from->colours[y * from->width];
        const Colour *lower = y + 1 < from->height ? upper + from->width : upper;
        for (int x = 0; x < from->width; x += 2) {
            int right = MIN(x + 1, from->width - 1);
            *out++ = mean_of(upper[x], upper[right], lower[x], lower[right]);
        }
    }
    return half;
}

static void add_levels(Texture *texture)
{
    for (Texels *level = texture_decode(texture), *next; level; level = next) {
        int side = MAX(level->width, level->height);
        next = side > 1 ? halved(level) : NULL;
        if (side <= LARGEST_LEVEL)
            texture->levels[texture->level_count++] = object_adopt(texture, level);
        else
            drop(level);
    }
}

static uint64_t digest_of(const StoredPixels *stored)
{
    const uint32_t *masks = stored->masks;
    const uint64_t numbers[] = {
        stored->width, stored->height, stored->compression, masks[0], masks[1], masks[2], masks[3]};
    uint64_t digest = hash_bytes(0, (Bytes){(const uint8_t *)numbers, sizeof numbers});
    return hash_bytes(hash_bytes(digest, stored->palette), stored->data);
}

Texture *texture_new(StoredPixels stored, Error *error)
{
    if (stored.width > LIMIT_FRAME_SIDE || stored.height > LIMIT_FRAME_SIDE)
        return FAIL_NULL(error, EFBIG, "%u by %u pixels are over the limit of %d on a side",
                         stored.width, stored.height, LIMIT_FRAME_SIDE);
    if (!stored.width || !stored.height)
        return FAIL_NULL(error, EDAMAGED, "it has no pixels");
    if (!stored.compression && (stored.bytes_per_pixel < 1 || stored.bytes_per_pixel > 4))
        return FAIL_NULL(error, ENOTSUP, "pixels of %zu bytes are not read",
                         stored.bytes_per_pixel);
    size_t size = stored.bytes_per_pixel * stored.width * stored.height;
    if (stored.compression)
        size = dxt_size(stored.compression, (int)stored.width, (int)stored.height);
    if (stored.data.size < size)
        return FAIL_NULL(error, EDAMAGED,
                         "it is cut short: %u by %u pixels take %zu bytes, not %zu", stored.width,
                         stored.height, size, stored.data.size);
    stored.data.size = size;
    Texture *texture = NEW(Texture);
    texture->stored = stored;
    texture->digest = digest_of(&stored);
    add_levels(texture);
    return texture;
}
