/* A BMP is read here, and a PNG in png_read.c. */
#include "creaturefs/image/picture_file.h"

#include "creaturefs/base/reader.h"
#include "creaturefs/image/png.h"

#include <stdlib.h>

#define BMP_SIGNATURE "BM"
#define PIXELS_OFFSET_AT 10
#define INFO_AT 14
#define INFO_SIZE 40
#define INFO_SIZE_WITH_ALPHA 56

enum { UNCOMPRESSED = 0, MASKED = 3 };
enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

typedef struct {
    size_t rows_at, info_size, table_count;
    int64_t width, height; /* a negative height puts the top row first */
    unsigned bits;
    uint32_t compression, masks[CHANNELS];
} BmpHeader;

static bool read_header(Bytes bytes, BmpHeader *header, Error *error)
{
    Reader reader = reader_at(bytes, PIXELS_OFFSET_AT);
    *header = (BmpHeader){.masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}};
    header->rows_at = reader_u32(&reader);
    header->info_size = reader_u32(&reader);
    if (header->info_size < INFO_SIZE) /* of OS/2 */
        return reader_check(&reader, "the header", error);
    header->width = reader_i32(&reader);
    header->height = reader_i32(&reader);
    reader_u16(&reader); /* planes */
    header->bits = reader_u16(&reader);
    header->compression = reader_u32(&reader);
    reader_take(&reader, 12); /* size, resolution */
    size_t stated = reader_u32(&reader), most = header->bits <= 8 ? (size_t)1 << header->bits : 0;
    header->table_count = stated ? MIN(stated, most) : most;
    reader_u32(&reader); /* important colours */
    if (header->compression == MASKED) {
        for (int channel = RED; channel < ALPHA; channel++)
            header->masks[channel] = reader_u32(&reader);
        header->masks[ALPHA] = header->info_size >= INFO_SIZE_WITH_ALPHA ? reader_u32(&reader) : 0;
    }
    return reader_check(&reader, "the header", error);
}

static bool has_known_form(const BmpHeader *header)
{
    unsigned bits = header->bits;
    if (header->width <= 0 || !header->height)
        return false;
    if (header->compression == MASKED)
        return bits == 32;
    return header->compression == UNCOMPRESSED &&
           (bits == 1 || bits == 4 || bits == 8 || bits == 24 || bits == 32);
}

static bool read_table(Bytes bytes, const BmpHeader *header, Picture *picture, Error *error)
{
    if (!header->table_count)
        return true;
    Reader reader = reader_at(bytes, INFO_AT + header->info_size);
    const uint8_t *entry = reader_take(&reader, 4 * header->table_count);
    picture->table_count = header->table_count;
    for (size_t i = 0; entry && i < header->table_count; i++, entry += 4)
        picture->table[i] = (Colour){entry[2], entry[1], entry[0], 255};
    return reader_check(&reader, "the colour table", error);
}

static uint8_t channel_of(uint32_t value, uint32_t mask)
{
    if (!mask)
        return 0;
    return (uint8_t)((uint64_t)(value & mask) * 255 / mask);
}

static void read_true_colour_row(const BmpHeader *header, const uint8_t *stored, Colour *colours)
{
    const uint32_t *masks = header->masks;
    for (int64_t x = 0; x < header->width; x++, stored += header->bits / 8) {
        uint32_t value = stored[0] | (uint32_t)stored[1] << 8 | (uint32_t)stored[2] << 16;
        if (header->bits == 32)
            value |= (uint32_t)stored[3] << 24;
        colours[x] = (Colour){channel_of(value, masks[RED]), channel_of(value, masks[GREEN]),
                              channel_of(value, masks[BLUE]), channel_of(value, masks[ALPHA])};
    }
}

/* An index past the stated table is black, as Windows draws it. */
static void read_indexed_row(const BmpHeader *header, const uint8_t *stored, Picture *picture,
                             size_t at)
{
    unsigned bits = header->bits;
    for (size_t bit = 0; bit < (size_t)header->width * bits; bit += bits, at++) {
        unsigned index = (unsigned)stored[bit / 8] >> (8 - bits - bit % 8) & ((1U << bits) - 1);
        while (picture->table_count <= index)
            picture->table[picture->table_count++] = (Colour){0, 0, 0, 255};
        picture->indices[at] = (uint8_t)index;
        picture->colours[at] = picture->table[index];
    }
}

/* Most programs leave the fourth byte of a pixel at 0, and mean no alpha by it. */
static void settle_alpha(const BmpHeader *header, Picture *picture)
{
    bool states_alpha = header->compression == MASKED && header->masks[ALPHA];
    if (states_alpha || !rect_is_empty(picture_bounds(picture)))
        return;
    for (size_t at = 0; at < rect_area(picture->box); at++)
        picture->colours[at].a = 255;
}

static void read_rows(const BmpHeader *header, const uint8_t *rows, size_t stride, Picture *picture)
{
    size_t width = (size_t)picture->box.width, height = (size_t)picture->box.height;
    for (size_t y = 0; y < height; y++) {
        const uint8_t *stored = rows + (header->height < 0 ? y : height - 1 - y) * stride;
        if (header->bits <= 8)
            read_indexed_row(header, stored, picture, y * width);
        else
            read_true_colour_row(header, stored, picture->colours + y * width);
    }
    if (header->bits > 8)
        settle_alpha(header, picture);
}

Picture *bmp_read(Bytes bytes, Error *error)
{
    BmpHeader header;
    if (!bytes_begin_with(bytes, BMP_SIGNATURE))
        return FAIL_NULL(error, EDAMAGED, "offset 0: the signature is not that of a BMP");
    if (!read_header(bytes, &header, error))
        return NULL;
    if (!has_known_form(&header))
        header.width = header.height = 0;
    size_t height = (size_t)llabs(header.height);
    size_t row_size = ((size_t)header.width * header.bits + 7) / 8, stride = (row_size + 3) / 4 * 4;
    SCOPED Picture *picture =
        picture_new((uint32_t)header.width, (uint32_t)height, header.bits <= 8, error);
    if (!picture || !read_table(bytes, &header, picture, error))
        return NULL;
    if (!height)
        return hold(picture);
    Reader reader = reader_at(bytes, header.rows_at);
    const uint8_t *rows = reader_take(&reader, (height - 1) * stride + row_size);
    if (!reader_check(&reader, "the picture", error))
        return NULL;
    read_rows(&header, rows, stride, picture);
    return hold(picture);
}

Picture *picture_read(Bytes bytes, Error *error)
{
    if (!bytes_begin_with(bytes, BMP_SIGNATURE))
        return png_read(bytes, error);
    SCOPED Picture *picture = bmp_read(bytes, error);
    if (picture && rect_is_empty(picture->box))
        return FAIL_NULL(error, EINVAL,
                         "this kind of BMP is not read; save it uncompressed, as an indexed, "
                         "24-bit or 32-bit one");
    return hold(picture);
}
