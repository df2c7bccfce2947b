#include "pvrz.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#define FORMAT_DXT1 7
#define FORMAT_DXT5 11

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
    texture->kind = format == FORMAT_DXT5 ? DXT5 : DXT1;
    texture->tiles = reader_take(&reader, dxt_size(texture->kind, texture->width, texture->height));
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

void pvrz_draw(const Pvrz *texture, Rect source, Bitmap *bitmap, int x, int y)
{
    source.width = MIN(source.width, texture->width - source.x);
    source.height = MIN(source.height, texture->height - source.y);
    if (rect_is_empty(source))
        return;
    int right = source.x + source.width, bottom = source.y + source.height;
    for (int top = source.y - source.y % DXT_TILE_SIDE; top < bottom; top += DXT_TILE_SIDE) {
        for (int left = source.x - source.x % DXT_TILE_SIDE; left < right; left += DXT_TILE_SIDE) {
            Colour colours[DXT_TILE_PIXELS];
            dxt_decode_tile(texture->kind, texture->tiles, texture->width, left, top, colours);
            for (int i = 0; i < DXT_TILE_PIXELS; i++) {
                int from_x = left + i % DXT_TILE_SIDE, from_y = top + i / DXT_TILE_SIDE;
                int to_x = x + from_x - source.x, to_y = y + from_y - source.y;
                if (rect_contains(source, from_x, from_y) && rect_contains(bitmap->box, to_x, to_y))
                    bitmap->pixels[rect_index(bitmap->box, to_x, to_y)] =
                        colours[i].a ? pixel_of(colours[i]) : bitmap->blank;
            }
        }
    }
}
