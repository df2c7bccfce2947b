#include "bam_layout.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/map.h"

#include <string.h>

#define MOST_LOOKUPS 65535

static void *copy_array(void *owner, const void *items, size_t count, size_t size)
{
    void *copy = object_alloc(owner, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

Bam *bam_copy(const Bam *bam)
{
    Bam *copy = NEW(Bam);
    *copy = *bam;
    object_adopt(copy, hold(bam));
    copy->frames = copy_array(copy, bam->frames, bam->frame_count, sizeof *bam->frames);
    copy->cycles = copy_array(copy, bam->cycles, bam->cycle_count, sizeof *bam->cycles);
    copy->lookup = copy_array(copy, bam->lookup, bam->lookup_count, sizeof *bam->lookup);
    return copy;
}

static void write_run(Blob *out, uint8_t index, size_t length, bool coded)
{
    if (!coded) {
        memset(blob_extend(out, length), index, length);
        return;
    }
    for (size_t part; length; length -= part) {
        part = MIN(length, BAM_LONGEST_RUN);
        blob_u8(out, index);
        blob_u8(out, part - 1);
    }
}

static Blob *encode(const Bam *bam, const Bitmap *bitmap, bool raw)
{
    Blob *out = blob_new();
    size_t area = rect_area(bitmap->box);
    for (size_t at = 0, end = 0; at < area; at = end) {
        Pixel index = bitmap->pixels[at];
        while (end < area && bitmap->pixels[end] == index)
            end++;
        write_run(out, (uint8_t)index, end - at, !raw && index == bam->coded);
    }
    return out;
}

/* The box to store. Nothing is stored as one transparent pixel. A transparent index other than 0
 * stays so only while it is used, so there a solid frame gets a blank row. */
static Rect stored_box(const Bam *bam, const Bitmap *bitmap)
{
    Rect box = bitmap->box;
    if (rect_is_empty(box))
        return (Rect){0, 0, 1, 1};
    if (!bam->transparent || box.height >= LIMIT_FRAME_SIDE)
        return box;
    for (size_t i = 0; i < rect_area(box); i++)
        if (bitmap->pixels[i] == bam->transparent)
            return box;
    return (Rect){box.x, box.y - (box.y > 0), box.width, box.height + 1};
}

static bool add_frame(Bam *bam, Error *error)
{
    if (bam->frame_count == BAM_MOST_FRAMES)
        return FAIL(error, EFBIG, "a BAM holds at most %d frames", BAM_MOST_FRAMES);
    /* A number that stood for no frame must not come to mean the new one. */
    for (size_t i = 0; i < bam->lookup_count; i++)
        if (bam->lookup[i] == bam->frame_count)
            bam->lookup[i] = BAM_NO_FRAME;
    APPEND(bam, bam->frames, bam->frame_count) = (BamFrame){0};
    return true;
}

bool bam_set_frame(Bam *bam, size_t frame, const Bitmap *bitmap, Error *error)
{
    if (frame == bam->frame_count && !add_frame(bam, error))
        return false;
    Rect box = stored_box(bam, bitmap);
    SCOPED Bitmap *stored = bitmap_reframe(bitmap, box);
    bool raw = bam->frames[frame].raw;
    const Blob *data = object_adopt(bam, encode(bam, stored, raw));
    bam->frames[frame] = (BamFrame){box.width, box.height, -box.x, -box.y, raw, bytes_of(data)};
    return true;
}

/* Where a list already lies as an earlier cycle's, or else `end`. */
static size_t find_list(const BamCycle *cycles, size_t count, const uint16_t *lookup, size_t end,
                        size_t length)
{
    for (size_t i = 0; i < count; i++)
        if (cycles[i].length == length &&
            memcmp(lookup + cycles[i].first, lookup + end, length * sizeof *lookup) == 0)
            return cycles[i].first;
    return end;
}

/* Cycles may overlap in the lookup table, so it is laid out anew. */
bool bam_set_cycle(Bam *bam, size_t cycle, const uint32_t *frames, size_t count, Error *error)
{
    if (cycle >= BAM_MOST_CYCLES)
        return FAIL(error, EFBIG, "a BAM holds at most %d cycles", BAM_MOST_CYCLES);
    size_t cycle_count = MAX(bam->cycle_count, cycle + 1), used = 0;
    BamCycle cycles[BAM_MOST_CYCLES];
    SCOPED uint16_t *lookup = object_new((2 * (size_t)MOST_LOOKUPS + count) * sizeof *lookup);
    for (size_t i = 0; i < cycle_count; i++) {
        size_t length = i == cycle ? count : bam->cycles[i].length;
        for (size_t j = 0; j < length; j++)
            lookup[used + j] =
                i == cycle ? (uint16_t)frames[j] : bam->lookup[bam->cycles[i].first + j];
        size_t first = find_list(cycles, i, lookup, used, length);
        used = MAX(used, first + length);
        if (used > MOST_LOOKUPS)
            return FAIL(error, EFBIG, "the cycles of a BAM list at most %d frames in all",
                        MOST_LOOKUPS);
        cycles[i] = (BamCycle){(uint16_t)length, (uint16_t)first};
    }
    bam->cycles = object_resize(bam, bam->cycles, cycle_count * sizeof *cycles);
    bam->lookup = object_resize(bam, bam->lookup, used * sizeof *lookup);
    memcpy(bam->cycles, cycles, cycle_count * sizeof *cycles);
    memcpy(bam->lookup, lookup, used * sizeof *lookup);
    bam->cycle_count = cycle_count;
    bam->lookup_count = used;
    return true;
}

/* Copies a frame's stored bytes, and completes them if the end of the file had cut them short. */
static void write_pixels(Blob *out, const Bam *bam, const BamFrame *frame)
{
    BamRuns runs = runs_of(bam, frame);
    while (runs_next(&runs))
        continue;
    blob_append(out, frame->data.data, (size_t)(runs.at - frame->data.data));
    write_run(out, bam->transparent, runs.left, runs.coded == bam->transparent);
}

static bool share_pixels(const BamFrame *a, const BamFrame *b)
{
    return a->data.data == b->data.data && a->raw == b->raw &&
           rect_area(bam_frame_box(a)) == rect_area(bam_frame_box(b));
}

/* Fills in the frame table, which has its room already, and appends the pixels. */
static bool write_frames(Blob *out, const Bam *bam, Error *error)
{
    SCOPED Map *written = map_new();
    SCOPED size_t *offsets = object_new(bam->frame_count * sizeof *offsets);
    for (size_t i = 0; i < bam->frame_count; i++) {
        const BamFrame *frame = &bam->frames[i];
        const BamFrame *earlier = map_get(written, key_of(frame->data.data));
        if (earlier && share_pixels(earlier, frame)) {
            offsets[i] = offsets[earlier - bam->frames];
        } else {
            offsets[i] = out->size;
            map_put(written, key_of(frame->data.data), frame);
            write_pixels(out, bam, frame);
        }
        if (out->size > LIMIT_RESOURCE)
            return FAIL(error, EFBIG, "frame %zu takes the file over the limit of 256 MiB", i);
        uint8_t *record = out->data + BAM_HEADER_SIZE + i * BAM_FRAME_RECORD;
        put_u16(record, (uint16_t)frame->width);
        put_u16(record + 2, (uint16_t)frame->height);
        put_u16(record + 4, (uint16_t)frame->centre_x);
        put_u16(record + 6, (uint16_t)frame->centre_y);
        put_u32(record + 8, offsets[i] | (frame->raw ? BAM_RAW_BIT : 0));
    }
    return true;
}

/* Readers find the transparent index from the palette and the pixels, so either could move it. */
static bool defend_transparent(Bam *bam, Error *error)
{
    while (bam_find_transparent(bam) != bam->transparent) {
        int green = bam_first_green(bam);
        if (green < 0 || green == bam->transparent)
            return FAIL(error, EINVAL,
                        "colour %u is the transparent one only while it is 0 255 0 and in use",
                        bam->transparent);
        bam->palette[green].g--;
    }
    return true;
}

static Blob *compress(const Blob *plain)
{
    Blob *out = blob_copy(bytes_of_text(BAMC_SIGNATURE));
    blob_u32(out, plain->size);
    deflate_append_quickly(out, bytes_of(plain));
    return out;
}

Blob *bam_write(const Bam *bam, Error *error)
{
    Bam defended = *bam;
    if (!bam_load_pixels(bam, error) || !defend_transparent(&defended, error))
        return NULL;
    size_t cycles_at = BAM_HEADER_SIZE + bam->frame_count * BAM_FRAME_RECORD;
    size_t palette_at = cycles_at + bam->cycle_count * BAM_CYCLE_RECORD;
    SCOPED Blob *out = blob_copy(bytes_of_text(BAM_SIGNATURE));
    blob_u16(out, bam->frame_count);
    blob_u8(out, bam->cycle_count);
    blob_u8(out, bam->coded);
    blob_u32(out, BAM_HEADER_SIZE);
    blob_u32(out, palette_at);
    blob_u32(out, palette_at + 4 * (size_t)BAM_COLOURS);
    blob_resize(out, cycles_at);
    for (size_t i = 0; i < bam->cycle_count; i++) {
        blob_u16(out, bam->cycles[i].length);
        blob_u16(out, bam->cycles[i].first);
    }
    for (size_t i = 0; i < BAM_COLOURS; i++) {
        Colour colour = defended.palette[i];
        blob_append(out, (uint8_t[]){colour.b, colour.g, colour.r, colour.a}, 4);
    }
    for (size_t i = 0; i < bam->lookup_count; i++)
        blob_u16(out, bam->lookup[i]);
    if (!write_frames(out, bam, error))
        return NULL;
    return bam->compressed ? compress(out) : hold(out);
}
