#include "creaturefs/base/reader.h"
#include "creaturefs/image/png.h"

#include <spng.h>

#define SIGNATURE_SIZE 8
#define LENGTH_SIZE 4
#define TYPE_SIZE 4
#define CRC_SIZE 4
#define LOWER_CASE_BIT 0x20

/* A chunk with its length, type and CRC. Meaningless once the reader has failed. */
static Bytes take_chunk(Reader *reader, Bytes *type)
{
    Bytes length = reader_bytes(reader, LENGTH_SIZE);
    Reader field = reader_at(length, 0);
    size_t size = __builtin_bswap32(reader_u32(&field));
    *type = reader_bytes(reader, TYPE_SIZE);
    reader_take(reader, size + CRC_SIZE);
    return (Bytes){length.data, LENGTH_SIZE + TYPE_SIZE + size + CRC_SIZE};
}

Proof png_prove(Bytes bytes)
{
    Bytes start = {bytes.data, MIN(bytes.size, SIGNATURE_SIZE)};
    if (!bytes_equal(start, (Bytes){(const uint8_t *)PNG_SIGNATURE, start.size}))
        return PROOF_WHOLE; /* no more bytes could make it a PNG, so it can be judged now */
    for (Reader reader = reader_at(bytes, SIGNATURE_SIZE); !reader.failed;) {
        Bytes type;
        take_chunk(&reader, &type);
        if (!reader.failed && bytes_begin_with(type, "IEND"))
            return PROOF_WHOLE;
    }
    return PROOF_CUT_SHORT;
}

/* A whole PNG less its texts, profiles and other optional chunks. We use none of them, and libspng
 * refuses a picture that has many or large ones. */
static Blob *without_metadata(Bytes bytes)
{
    Blob *bare = blob_copy((Bytes){bytes.data, SIGNATURE_SIZE});
    Reader reader = reader_at(bytes, SIGNATURE_SIZE);
    Bytes type;
    do {
        Bytes chunk = take_chunk(&reader, &type);
        Reader letters = reader_at(type, 0);
        bool is_optional = reader_u8(&letters) & LOWER_CASE_BIT;
        if (!is_optional || bytes_begin_with(type, "tRNS"))
            blob_append(bare, chunk.data, chunk.size);
    } while (!bytes_begin_with(type, "IEND"));
    return bare;
}

static void unpack_row(const uint8_t *row, unsigned depth, uint8_t *indices, size_t width)
{
    if (depth == 8) {
        memcpy(indices, row, width);
        return;
    }
    for (size_t x = 0, bit = 0; x < width; x++, bit += depth)
        indices[x] =
            (uint8_t)((unsigned)row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1));
}

/* False if an index lies past the table's end. */
static bool colour_indices(Picture *picture)
{
    const uint8_t *restrict indices = picture->indices;
    Colour *restrict colours = picture->colours;
    uint8_t highest = 0;
    for (size_t at = 0, area = rect_area(picture->box); at < area; at++) {
        colours[at] = picture->table[indices[at]];
        highest = MAX(highest, indices[at]);
    }
    return highest < picture->table_count;
}

static int read_indexed(spng_ctx *context, unsigned depth, Picture *picture)
{
    struct spng_plte table;
    struct spng_trns alphas = {0};
    size_t size = 0;
    int result = spng_get_plte(context, &table);
    if (result || (result = spng_decoded_image_size(context, SPNG_FMT_PNG, &size)))
        return result;
    if (spng_get_trns(context, &alphas) != 0)
        alphas.n_type3_entries = 0;
    picture->table_count = table.n_entries;
    for (size_t i = 0; i < table.n_entries; i++)
        picture->table[i] =
            (Colour){table.entries[i].red, table.entries[i].green, table.entries[i].blue,
                     i < alphas.n_type3_entries ? alphas.type3_alpha[i] : 255};
    SCOPED uint8_t *packed = object_new(size);
    if ((result = spng_decode_image(context, packed, size, SPNG_FMT_PNG, 0)))
        return result;
    size_t width = (size_t)picture->box.width, height = (size_t)picture->box.height;
    for (size_t y = 0; y < height; y++)
        unpack_row(packed + y * (size / height), depth, picture->indices + y * width, width);
    return colour_indices(picture) ? 0 : SPNG_EPLTE_IDX;
}

static Picture *fail_as_damaged(int result, Error *error)
{
    return FAIL_NULL(error, EINVAL, "the PNG is damaged: %s", spng_strerror(result));
}

static Picture *read_picture(spng_ctx *context, Bytes bytes, Error *error)
{
    struct spng_ihdr header = {0};
    int result = spng_set_png_buffer(context, bytes.data, bytes.size);
    if (!result)
        result = spng_get_ihdr(context, &header);
    if (result)
        return fail_as_damaged(result, error);
    bool is_indexed = header.color_type == SPNG_COLOR_TYPE_INDEXED;
    SCOPED Picture *picture = picture_new(header.width, header.height, is_indexed, error);
    if (!picture)
        return NULL;
    size_t size = rect_area(picture->box) * sizeof(Colour);
    result = is_indexed ? read_indexed(context, header.bit_depth, picture)
                        : spng_decode_image(context, picture->colours, size, SPNG_FMT_RGBA8,
                                            SPNG_DECODE_TRNS);
    return result ? fail_as_damaged(result, error) : hold(picture);
}

Picture *png_read(Bytes bytes, Error *error)
{
    if (png_prove(bytes) == PROOF_CUT_SHORT)
        return FAIL_NULL(error, EINVAL, "offset %zu: the PNG is cut short before its IEND chunk",
                         bytes.size);
    if (!bytes_begin_with(bytes, PNG_SIGNATURE))
        return FAIL_NULL(error, EINVAL, "offset 0: not a PNG");
    spng_ctx *context = spng_ctx_new(0);
    if (!context)
        return FAIL_NULL(error, ENOMEM, "out of memory");
    SCOPED Blob *bare = without_metadata(bytes);
    Picture *picture = read_picture(context, bytes_of(bare), error);
    spng_ctx_free(context);
    return picture;
}
