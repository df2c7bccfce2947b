#include "plt.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#define SIZES_AT 16
#define HEADER_SIZE 24
#define MATERIAL_MASK 0x7F

bool plt_read(Bytes bytes, Plt *plt, Error *error)
{
    if (!bytes_begin_with(bytes, PLT_SIGNATURE))
        return FAIL(error, EDAMAGED, "offset 0: the signature is not that of a PLT");
    Reader reader = reader_at(bytes, SIZES_AT);
    uint32_t width = reader_u32(&reader), height = reader_u32(&reader);
    if (!reader_check(&reader, "the header", error))
        return false;
    if (width > LIMIT_FRAME_SIDE || height > LIMIT_FRAME_SIDE)
        return FAIL(error, EFBIG, "offset %d: %u x %u pixels are over the limit of %d a side",
                    SIZES_AT, width, height, LIMIT_FRAME_SIDE);
    *plt = (Plt){bytes, {-(int)(width / 2), -(int)(height / 2), (int)width, (int)height}};
    reader_holds(&reader, rect_area(plt->box), 2);
    return reader_check(&reader, "the picture", error);
}

/* The bottom row is stored first. */
static size_t offset_of(const Plt *plt, int column, int row)
{
    size_t from_bottom = (size_t)(plt->box.height - 1 - row);
    return HEADER_SIZE + 2 * (from_bottom * (size_t)plt->box.width + (size_t)column);
}

static Pixel pixel_from(const uint8_t *stored)
{
    Pixel shade = stored[0], material = stored[1] & MATERIAL_MASK;
    if (shade == PLT_TRANSPARENT)
        return PLT_TRANSPARENT;
    return material < PLT_MATERIALS ? material * PLT_SHADES + shade : PLT_SHADOW;
}

void plt_decode(const Plt *plt, Pixel *pixels)
{
    for (int row = 0; row < plt->box.height; row++)
        for (int column = 0; column < plt->box.width; column++)
            *pixels++ = pixel_from(plt->bytes.data + offset_of(plt, column, row));
}

bool plt_check_picture(const Plt *plt, const Bitmap *picture, Error *error)
{
    Rect box = plt->box;
    return rect_area(rect_union(box, bitmap_bounds(picture))) == rect_area(box) ||
           FAIL(error, EFBIG,
                "the picture leaves the doll's %d x %d pixels; a PLT has no offset, so "
                "growing it would shift it in the game",
                box.width, box.height);
}

Blob *plt_write(const Plt *plt, const Bitmap *picture, Error *error)
{
    if (!plt_check_picture(plt, picture, error))
        return NULL;
    Rect box = plt->box;
    Blob *out = blob_copy(plt->bytes);
    for (int row = 0; row < box.height; row++) {
        for (int column = 0; column < box.width; column++) {
            uint8_t *stored = out->data + offset_of(plt, column, row);
            Pixel pixel = bitmap_at(picture, box.x + column, box.y + row);
            if (pixel != pixel_from(stored))
                put_u16(stored, pixel);
        }
    }
    return out;
}

Blob *plt_blank(int width, int height)
{
    Blob *out = blob_copy(bytes_of_text(PLT_SIGNATURE));
    blob_resize(out, SIZES_AT);
    blob_u32(out, (uint32_t)width);
    blob_u32(out, (uint32_t)height);
    for (size_t left = rect_area((Rect){0, 0, width, height}); left; left--)
        blob_u16(out, PLT_TRANSPARENT);
    return out;
}
