/* The rows of the bitmap are stored blocks, and the blank margins between them are runs in
 * fixed-code blocks. Neither depends on a pixel's value, so one emitter both counts and writes. */
#include "creaturefs/image/png.h"

#include <libdeflate.h>
#include <string.h>

#define CHUNK_OVERHEAD 12
#define ADLER_MODULUS 65521
#define LONGEST_MATCH 258
#define LONGEST_MATCH_BITS 13

typedef struct {
    uint8_t *out; /* NULL when only counting */
    size_t size;
    uint64_t bits;
    unsigned bit_count;
    uint32_t adler;
} Emitter;

static void put_bits(Emitter *emitter, unsigned value, unsigned count)
{
    emitter->bits |= (uint64_t)value << emitter->bit_count;
    for (emitter->bit_count += count; emitter->bit_count >= 8; emitter->bit_count -= 8) {
        if (emitter->out)
            emitter->out[emitter->size] = (uint8_t)emitter->bits;
        emitter->size++;
        emitter->bits >>= 8;
    }
}

static void align(Emitter *emitter)
{
    put_bits(emitter, 0, (8 - emitter->bit_count) % 8);
}

/* Huffman codes go out with their highest bit first. */
static void put_code(Emitter *emitter, unsigned code, unsigned count)
{
    code = (code & 0x0F) << 4 | (code & 0xF0) >> 4;
    code = (code & 0x33) << 2 | (code & 0xCC) >> 2;
    code = (code & 0x55) << 1 | (code & 0xAA) >> 1;
    put_bits(emitter, code >> (8 - count), count);
}

/* Repeats the last byte 3 to 258 times (RFC 1951, 3.2.5 and 3.2.6). */
static void put_repeat(Emitter *emitter, unsigned length)
{
    unsigned over = length - 3, extra = 0, symbol = 285;
    if (length < LONGEST_MATCH) {
        while (over >> extra >= 8)
            extra++;
        symbol = 257 + 4 * extra + (over >> extra);
    }
    if (symbol < 280)
        put_code(emitter, symbol - 256, 7);
    else
        put_code(emitter, symbol - 280 + 0xC0, 8);
    put_bits(emitter, over & ((1U << extra) - 1), extra + 5); /* and distance 1, whose code is 0 */
}

static void add_zeros_to_checksum(Emitter *emitter, size_t count)
{
    uint64_t low = emitter->adler & 0xFFFF, high = emitter->adler >> 16;
    emitter->adler = (uint32_t)((high + low * count) % ADLER_MODULUS << 16 | low);
}

static void put_zeros(Emitter *emitter, size_t count, bool is_last)
{
    if (emitter->out)
        add_zeros_to_checksum(emitter, count);
    put_bits(emitter, 2U | is_last, 3);
    /* Eight of the longest matches fill whole bytes, so they can be counted without being made. */
    if (count && !emitter->out) {
        size_t eights = (count - 1) / (8 * LONGEST_MATCH);
        emitter->size += eights * LONGEST_MATCH_BITS;
        count -= eights * 8 * LONGEST_MATCH;
    }
    for (size_t done = 0; done < count;) {
        unsigned length =
            done && count - done >= 3 ? (unsigned)MIN(count - done, LONGEST_MATCH) : 1;
        if (length == 1)
            put_code(emitter, 0x30, 8);
        else
            put_repeat(emitter, length);
        done += length;
    }
    put_bits(emitter, 0, 7);
}

static bool is_indexed(const Palette *palette)
{
    return palette && palette->count <= PALETTE_INDEXED_MAX;
}

static void put_pixels(Emitter *emitter, size_t size, const Bitmap *bitmap, int row)
{
    if (emitter->out && bitmap->pixels) {
        size_t width = (size_t)bitmap->box.width;
        uint8_t *bytes = emitter->out + emitter->size;
        bitmap_to_bytes(bitmap, (size_t)row * width, width, is_indexed(bitmap->palette), bytes);
        emitter->adler = libdeflate_adler32(emitter->adler, bytes, size);
    }
    emitter->size += size;
}

static void put_row(Emitter *emitter, size_t margin, size_t size, const Bitmap *bitmap, int row)
{
    put_zeros(emitter, margin, false);
    put_bits(emitter, 0, 3);
    align(emitter);
    put_bits(emitter, (unsigned)size, 16);
    put_bits(emitter, ~(unsigned)size & 0xFFFF, 16);
    put_pixels(emitter, size, bitmap, row);
}

/* Every row but the first starts on a byte and has the same margin, so that is coded only once. */
static void put_later_rows(Emitter *emitter, size_t margin, size_t size, const Bitmap *bitmap)
{
    size_t start = emitter->size;
    put_row(emitter, margin, size, bitmap, 1);
    size_t head_size = emitter->size - start - size;
    if (!emitter->out) {
        emitter->size += (head_size + size) * (size_t)(bitmap->box.height - 2);
        return;
    }
    for (int row = 2; row < bitmap->box.height; row++) {
        memcpy(emitter->out + emitter->size, emitter->out + start, head_size);
        emitter->size += head_size;
        add_zeros_to_checksum(emitter, margin);
        put_pixels(emitter, size, bitmap, row);
    }
}

/* Each row of the canvas begins with a filter byte, which is 0 like the margins. */
static void emit_rows(Emitter *emitter, Rect canvas, const Bitmap *bitmap)
{
    Rect box = bitmap->box;
    size_t depth = is_indexed(bitmap->palette) ? 1 : sizeof(Colour);
    size_t stride = 1 + depth * (size_t)canvas.width, left = stride * (size_t)canvas.height;
    if (!rect_is_empty(box)) {
        size_t row_size = depth * (size_t)box.width;
        size_t lead = stride * (size_t)(box.y - canvas.y) + 1 + depth * (size_t)(box.x - canvas.x);
        put_row(emitter, lead, row_size, bitmap, 0);
        if (box.height > 1)
            put_later_rows(emitter, stride - row_size, row_size, bitmap);
        left -= lead + stride * (size_t)(box.height - 1) + row_size;
    }
    put_zeros(emitter, left, true);
    align(emitter);
}

/* Margins are runs of zeros, so another transparent index has to be stored. */
static bool stores_margins(const Palette *palette)
{
    return is_indexed(palette) && palette->transparent;
}

size_t png_size(Rect canvas, Rect box, const Palette *palette)
{
    Emitter counter = {0};
    emit_rows(&counter, canvas,
              &(Bitmap){.box = stores_margins(palette) ? canvas : box, .palette = palette});
    size_t size =
        8 + (CHUNK_OVERHEAD + 13) + (CHUNK_OVERHEAD + 2 + counter.size + 4) + CHUNK_OVERHEAD;
    if (is_indexed(palette))
        size += 2 * CHUNK_OVERHEAD + 3 * palette->count + palette->alpha_count;
    return size;
}

static uint8_t *put_big_u32(uint8_t *at, size_t value)
{
    put_u32(at, __builtin_bswap32((uint32_t)value));
    return at + 4;
}

/* Frames the payload, which stands 8 bytes after `chunk`. Returns where the next chunk begins. */
static uint8_t *close_chunk(uint8_t *chunk, const char *type, size_t size)
{
    memcpy(put_big_u32(chunk, size), type, 4);
    return put_big_u32(chunk + 8 + size, libdeflate_crc32(0, chunk + 4, size + 4));
}

static uint8_t *put_palette(uint8_t *chunk, const Palette *palette)
{
    for (size_t i = 0; i < palette->count; i++)
        memcpy(chunk + 8 + 3 * i, &palette->swatches[i].colour, 3);
    chunk = close_chunk(chunk, "PLTE", 3 * palette->count);
    for (size_t i = 0; i < palette->alpha_count; i++)
        chunk[8 + i] = palette->swatches[i].colour.a;
    return close_chunk(chunk, "tRNS", palette->alpha_count);
}

Blob *png_write(Rect canvas, const Bitmap *bitmap)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    const Palette *palette = bitmap->palette;
    SCOPED Bitmap *stored = stores_margins(palette) ? bitmap_reframe(bitmap, canvas) : hold(bitmap);
    Blob *png = blob_new();
    uint8_t *chunk = blob_extend(png, png_size(canvas, bitmap->box, palette));
    chunk = mempcpy(chunk, PNG_SIGNATURE, 8);

    const uint8_t format[] = {8, is_indexed(palette) ? 3 : 6, 0, 0, 0};
    memcpy(put_big_u32(put_big_u32(chunk + 8, (size_t)canvas.width), (size_t)canvas.height), format,
           sizeof format);
    chunk = close_chunk(chunk, "IHDR", 13);
    if (is_indexed(palette))
        chunk = put_palette(chunk, palette);

    Emitter emitter = {.out = mempcpy(chunk + 8, zlib_header, sizeof zlib_header), .adler = 1};
    emit_rows(&emitter, canvas, stored);
    put_big_u32(emitter.out + emitter.size, emitter.adler);
    close_chunk(close_chunk(chunk, "IDAT", sizeof zlib_header + emitter.size + 4), "IEND", 0);
    return png;
}
