/* Every pixel is a 9-bit literal code, with a clear code before the code table would widen. Each
 * frame has a full colour table of its own. So sizes follow from the frames' boxes. */
#include "creaturefs/image/gif.h"

#include <endian.h>
#include <string.h>

#define COLOURS 256
#define CLEAR_CODE 256U
#define END_CODE 257U
#define CODE_BITS 9
#define CODES_AT_ONCE 6 /* They fit into a word beside the 7 bits that may be left over. */
#define PIXELS_PER_CLEAR 254
#define BLOCK_SIZE 255
#define FRAME_HEADER_SIZE (8 + 10 + 3 * COLOURS + 1)
/* What half-transparent pixels are blended with. */
#define BACKDROP 160U
#define FAINTEST_SHOWN 64

static const uint8_t loop_for_ever[] = "\x21\xFF\x0BNETSCAPE2.0\x03\x01\0\0";

typedef struct {
    Colour table[COLOURS];
    uint8_t transparent;
    uint8_t *indices;
} Indexed;

size_t gif_base_size(void)
{
    return 13 + sizeof loop_for_ever + 1;
}

static size_t code_bytes(size_t pixels)
{
    size_t codes = pixels + (pixels + PIXELS_PER_CLEAR - 1) / PIXELS_PER_CLEAR + 1;
    return (codes * CODE_BITS + 7) / 8;
}

size_t gif_frame_size(Rect box)
{
    size_t bytes = code_bytes(MAX(rect_area(box), 1));
    return FRAME_HEADER_SIZE + bytes + (bytes + BLOCK_SIZE - 1) / BLOCK_SIZE + 1;
}

Blob *gif_begin(Rect canvas)
{
    Blob *gif = blob_copy(bytes_of_text("GIF89a"));
    blob_i16(gif, canvas.width);
    blob_i16(gif, canvas.height);
    blob_append(gif, "\x70\0\0", 3); /* 8 bits a channel, and no global table */
    blob_append(gif, loop_for_ever, sizeof loop_for_ever);
    return gif;
}

void gif_end(Blob *gif)
{
    blob_u8(gif, 0x3B);
}

static Colour flattened(Colour colour)
{
    unsigned alpha = colour.a, behind = BACKDROP * (255 - alpha);
    return (Colour){(uint8_t)((colour.r * alpha + behind) / 255),
                    (uint8_t)((colour.g * alpha + behind) / 255),
                    (uint8_t)((colour.b * alpha + behind) / 255), 255};
}

static void index_by_palette(Indexed *out, const Bitmap *bitmap, const Palette *look)
{
    uint8_t shown[COLOURS];
    out->transparent = (uint8_t)look->transparent;
    for (size_t i = 0; i < look->count; i++) {
        out->table[i] = flattened(look->swatches[i].colour);
        shown[i] = look->swatches[i].colour.a < FAINTEST_SHOWN ? out->transparent : (uint8_t)i;
    }
    uint8_t *restrict indices = out->indices;
    const Pixel *restrict pixels = bitmap->pixels;
    for (size_t i = 0, area = rect_area(bitmap->box); i < area; i++)
        indices[i] = shown[pixels[i]];
}

/* Sorts a channel's values into so many bands, narrower among the dark ones, where steps show. */
static void find_bands(unsigned count, uint8_t bands[COLOURS])
{
    for (unsigned value = 0; value < COLOURS; value++) {
        unsigned lifted = value + value * (255 - value) / 320;
        bands[value] = (uint8_t)(count == COLOURS ? value : lifted * count / COLOURS);
    }
}

/* Colours whose channels lie in the same bands become their mean. Fails if too many are left. */
static bool index_by_bands(Indexed *out, const Bitmap *bitmap, const Palette *look, unsigned count)
{
    enum { SLOT_BITS = 10, SLOTS = 1 << SLOT_BITS };
    Pixel keys[SLOTS] = {0};
    uint8_t indices[SLOTS] = {0}, bands[COLOURS];
    struct {
        uint64_t r, g, b, count;
    } sums[COLOURS] = {0};
    size_t used = 1;
    find_bands(count, bands);
    for (size_t i = 0, area = rect_area(bitmap->box); i < area; i++) {
        Colour colour = colour_of(look, bitmap->pixels[i]);
        if (colour.a < FAINTEST_SHOWN) {
            out->indices[i] = 0;
            continue;
        }
        colour = colour.a == 255 ? colour : flattened(colour);
        Pixel key = pixel_of((Colour){bands[colour.r], bands[colour.g], bands[colour.b], 255});
        size_t slot = key * 0x9E3779B1U >> (32 - SLOT_BITS);
        while (keys[slot] && keys[slot] != key)
            slot = (slot + 1) % SLOTS;
        if (!keys[slot]) {
            if (used == COLOURS)
                return false;
            keys[slot] = key;
            indices[slot] = (uint8_t)used++;
        }
        uint8_t index = out->indices[i] = indices[slot];
        sums[index].r += colour.r;
        sums[index].g += colour.g;
        sums[index].b += colour.b;
        sums[index].count++;
    }
    for (size_t i = 1; i < used; i++)
        out->table[i] =
            (Colour){(uint8_t)(sums[i].r / sums[i].count), (uint8_t)(sums[i].g / sums[i].count),
                     (uint8_t)(sums[i].b / sums[i].count), 255};
    return true;
}

/* Six bands a channel always leave few enough colours. */
static void index_by_colour(Indexed *out, const Bitmap *bitmap, const Palette *look)
{
    static const unsigned band_counts[] = {COLOURS, 96, 48, 32, 22, 16, 12, 9, 6};
    for (const unsigned *count = band_counts; !index_by_bands(out, bitmap, look, *count);)
        count++;
}

typedef struct {
    uint8_t *out;
    uint64_t bits;
    unsigned used;
} Packer;

/* Takes up to CODES_AT_ONCE codes. It writes a whole word, so `out` needs that much slack. */
static void put_codes(Packer *packer, uint64_t codes, unsigned count)
{
    packer->bits |= codes << packer->used;
    packer->used += count * CODE_BITS;
    memcpy(packer->out, &(uint64_t){htole64(packer->bits)}, sizeof packer->bits);
    packer->out += packer->used / 8;
    packer->bits >>= packer->used / 8 * 8;
    packer->used %= 8;
}

static void pack_codes(Packer packer, const uint8_t *indices, size_t count)
{
    for (size_t at = 0; at < count;) {
        size_t end = MIN(at + PIXELS_PER_CLEAR, count);
        put_codes(&packer, CLEAR_CODE, 1);
        for (; end - at >= CODES_AT_ONCE; at += CODES_AT_ONCE) {
            uint64_t codes = 0;
#pragma GCC unroll 6
            for (size_t i = 0; i < CODES_AT_ONCE; i++)
                codes |= (uint64_t)indices[at + i] << i * CODE_BITS;
            put_codes(&packer, codes, CODES_AT_ONCE);
        }
        for (; at < end; at++)
            put_codes(&packer, indices[at], 1);
    }
    put_codes(&packer, END_CODE, 1);
}

static void put_frame_header(Blob *gif, Rect place, const Indexed *indexed, unsigned centiseconds)
{
    blob_append(gif, "\x21\xF9\x04\x09", 4); /* has a transparent index; is cleared afterwards */
    blob_u16(gif, MIN(centiseconds, UINT16_MAX));
    blob_u16(gif, indexed->transparent);
    blob_u8(gif, 0x2C);
    blob_i16(gif, place.x);
    blob_i16(gif, place.y);
    blob_i16(gif, place.width);
    blob_i16(gif, place.height);
    blob_u8(gif, 0x87); /* a local table of 256 */
    uint8_t *table = blob_extend(gif, 3 * COLOURS);
    for (size_t i = 0; i < COLOURS; i++)
        memcpy(table + 3 * i, &indexed->table[i], 3);
    blob_u8(gif, CODE_BITS - 1);
}

void gif_add(Blob *gif, Rect canvas, const Bitmap *bitmap, const Palette *look,
             unsigned centiseconds)
{
    Rect box = rect_is_empty(bitmap->box) ? (Rect){canvas.x, canvas.y, 1, 1} : bitmap->box;
    size_t area = rect_area(box), size = code_bytes(area);
    SCOPED uint8_t *memory = object_new(area + size + sizeof(uint64_t));
    Indexed indexed = {.indices = memory};
    if (look && look->count <= COLOURS && !rect_is_empty(bitmap->box))
        index_by_palette(&indexed, bitmap, look);
    else
        index_by_colour(&indexed, bitmap, look);

    put_frame_header(gif, (Rect){box.x - canvas.x, box.y - canvas.y, box.width, box.height},
                     &indexed, centiseconds);
    uint8_t *codes = memory + area;
    pack_codes((Packer){.out = codes}, indexed.indices, area);
    for (size_t at = 0; at < size; at += BLOCK_SIZE) {
        blob_u8(gif, MIN(BLOCK_SIZE, size - at));
        blob_append(gif, codes + at, MIN(BLOCK_SIZE, size - at));
    }
    blob_u8(gif, 0);
}
