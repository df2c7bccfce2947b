#include "infinity_files.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/infinity/false_colour.h"

#include <string.h>

#define PAGE_SIDE 512
#define BLOCK_SIDE 4

static void put_numbers(Blob *out, const size_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        blob_u32(out, numbers[i]);
}

#define PUT_U32S(out, ...)                                                                         \
    put_numbers(out, (const size_t[]){__VA_ARGS__}, COUNT_OF(((const size_t[]){__VA_ARGS__})))

Blob *make_bif(const IeDemoMember *members, size_t count)
{
    const size_t header_size = 20, record_size = 16;
    Blob *out = blob_copy(bytes_of_text("BIFFV1  "));
    PUT_U32S(out, count, 0, header_size);
    size_t offset = header_size + count * record_size;
    for (size_t i = 0; i < count; offset += members[i++].content->size)
        PUT_U32S(out, i, offset, members[i].content->size, members[i].type);
    for (size_t i = 0; i < count; i++)
        blob_append(out, members[i].content->data, members[i].content->size);
    return out;
}

Blob *make_key(const IeDemoMember *members, size_t count, const char *archive_path,
               size_t archive_size)
{
    const size_t header_size = 24, path_at = header_size + 12, path_size = strlen(archive_path) + 1;
    Blob *out = blob_copy(bytes_of_text("KEY V1  "));
    PUT_U32S(out, 1, count, header_size, path_at + path_size, archive_size, path_at);
    blob_u16(out, path_size);
    blob_u16(out, 1); /* in the game's folder */
    blob_append(out, archive_path, path_size);
    for (size_t i = 0; i < count; i++) {
        size_t name_end = out->size + 8;
        blob_printf(out, "%s", members[i].stem);
        blob_resize(out, name_end);
        blob_u16(out, members[i].type);
        blob_u32(out, i);
    }
    return out;
}

Blob *make_plt(const Bitmap *bitmap)
{
    static const uint8_t materials[RANGE_COUNT] = {
        [RANGE_SKIN] = 0,    [RANGE_HAIR] = 1,        [RANGE_METAL] = 2,       [RANGE_ARMOUR] = 3,
        [RANGE_LEATHER] = 4, [RANGE_MINOR_CLOTH] = 5, [RANGE_MAJOR_CLOTH] = 6,
    };
    Rect box = bitmap->box;
    Blob *out = blob_copy(bytes_of_text("PLT V1  "));
    PUT_U32S(out, 0, 0, (size_t)box.width, (size_t)box.height);
    for (int y = box.y + box.height - 1; y >= box.y; y--) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Pixel index = bitmap_at(bitmap, x, y);
            bool is_paint = index >= RANGES_START;
            blob_u8(out, is_paint ? 240 - 20 * ((index - RANGES_START) % RANGE_SHADES) : 255);
            blob_u8(out, is_paint ? materials[(index - RANGES_START) / RANGE_SHADES] : 0);
        }
    }
    return out;
}

Blob *make_pvrz(const Bitmap *bitmap)
{
    const size_t dxt1 = 7;
    SCOPED Blob *texture = blob_copy(bytes_of_text("PVR\3"));
    PUT_U32S(texture, 0, dxt1, 0, 0, 0, PAGE_SIDE, PAGE_SIDE, 1, 1, 1, 1, 0);
    for (int row = 0; row < PAGE_SIDE / BLOCK_SIDE; row++) {
        for (int column = 0; column < PAGE_SIDE / BLOCK_SIDE; column++) {
            Pixel index = bitmap_at(bitmap, bitmap->box.x + column, bitmap->box.y + row);
            Colour colour = colour_of(bitmap->palette, index);
            size_t packed = (size_t)(colour.r >> 3 << 11 | colour.g >> 2 << 5 | colour.b >> 3);
            /* Where a block's two colours are equal, selector 3 is transparent. */
            PUT_U32S(texture, packed << 16 | packed, colour.a == 255 ? 0 : UINT32_MAX);
        }
    }
    Blob *out = blob_new();
    blob_u32(out, texture->size);
    deflate_append(out, bytes_of(texture), 6);
    return out;
}

Blob *make_bam2(const Bitmap *bitmap, unsigned page)
{
    const size_t frames_at = 32, cycles_at = frames_at + 12, blocks_at = cycles_at + 4;
    Rect box = bitmap->box;
    int width = box.width * BLOCK_SIDE, height = box.height * BLOCK_SIDE;
    Blob *out = blob_copy(bytes_of_text("BAM V2  "));
    PUT_U32S(out, 1, 1, 1, frames_at, cycles_at, blocks_at);
    int frame_and_cycle[] = {width, height, width / 2, height / 2, 0, 1, 1, 0};
    for (size_t i = 0; i < COUNT_OF(frame_and_cycle); i++)
        blob_i16(out, frame_and_cycle[i]);
    PUT_U32S(out, page, 0, 0, (size_t)width, (size_t)height, 0, 0);
    return out;
}
