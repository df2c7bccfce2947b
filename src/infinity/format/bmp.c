#include "bmp.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#include <stdlib.h>

#define PIXELS_OFFSET_AT 10
#define INFO_AT 14
#define INFO_SIZE 40

static Colour colour_at(const uint8_t *stored)
{
    return (Colour){stored[2], stored[1], stored[0], 255};
}

static bool read_table(Bmp *bmp, Reader reader, unsigned bits, size_t stated, Error *error)
{
    size_t most = bits <= 8 ? (size_t)1 << bits : 0;
    bmp->table_count = stated ? MIN(stated, most) : most;
    const uint8_t *table = reader_take(&reader, 4 * bmp->table_count);
    for (size_t i = 0; table && i < bmp->table_count; i++)
        bmp->table[i] = colour_at(table + 4 * i);
    return reader_check(&reader, "the colour table", error);
}

Bmp *bmp_read(const Blob *content, Error *error)
{
    Bytes bytes = bytes_of(content);
    if (!bytes_begin_with(bytes, "BM"))
        return FAIL_NULL(error, EDAMAGED, "offset 0: the signature is not that of a BMP");
    Reader header = reader_at(bytes, PIXELS_OFFSET_AT);
    size_t rows_at = reader_u32(&header), info_size = reader_u32(&header);
    SCOPED Bmp *bmp = NEW(Bmp);
    if (info_size < INFO_SIZE) /* of OS/2: sound, but no game keeps colours in one */
        return reader_check(&header, "the header", error) ? hold(bmp) : NULL;
    long long width = reader_i32(&header), height = reader_i32(&header);
    reader_u16(&header); /* planes */
    unsigned bits = reader_u16(&header);
    uint32_t compression = reader_u32(&header);
    reader_take(&header, 12); /* size, resolution */
    size_t colours = reader_u32(&header);
    if (!reader_check(&header, "the header", error) ||
        !read_table(bmp, reader_at(bytes, INFO_AT + info_size), bits, colours, error))
        return NULL;
    if (compression || (bits != 8 && bits != 24 && bits != 32) || width <= 0 || !height ||
        width > LIMIT_FRAME_SIDE || llabs(height) > LIMIT_FRAME_SIDE)
        return hold(bmp);

    bmp->width = (int)width;
    bmp->height = (int)llabs(height);
    bmp->top_first = height < 0;
    bmp->pixel_size = bits / 8;
    size_t row_size = (size_t)width * bmp->pixel_size;
    bmp->stride = (row_size + 3) / 4 * 4;
    Reader rows = reader_at(bytes, rows_at);
    bmp->rows = reader_take(&rows, (size_t)(bmp->height - 1) * bmp->stride + row_size);
    object_adopt(bmp, hold(content));
    return reader_check(&rows, "the picture", error) ? hold(bmp) : NULL;
}

Colour bmp_pixel(const Bmp *bmp, int column, int row)
{
    size_t stored_row = (size_t)(bmp->top_first ? row : bmp->height - 1 - row);
    const uint8_t *stored = bmp->rows + stored_row * bmp->stride + (size_t)column * bmp->pixel_size;
    return bmp->pixel_size == 1 ? bmp->table[*stored] : colour_at(stored);
}
