#include "bam_content.h"
#include "bam_layout.h"
#include "frame_limits.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/reader.h"

#define SIGNATURE_SIZE 8
#define CYCLE_COUNT_AT 10
#define LONGEST_PIXEL 2 /* in bytes: an index and the length of its run */
#define PIXEL_BLOCK 16

typedef struct {
    size_t frames, palette, lookup;
} BamOffsets;

bool bam_has_signature(Bytes bytes)
{
    return bytes_begin_with(bytes, BAM_SIGNATURE) || bytes_begin_with(bytes, BAMC_SIGNATURE);
}

int bam_count_cycles(Bytes bytes)
{
    uint8_t head[BAM_HEADER_SIZE];
    if (bytes_begin_with(bytes, BAMC_SIGNATURE)) {
        Reader reader = reader_at(bytes, SIGNATURE_SIZE + 4);
        Bytes stream = reader_bytes(&reader, reader_left(&reader));
        bytes = (Bytes){head, inflate_head(stream, head, sizeof head)};
    }
    bool is_bam = bytes.size >= BAM_HEADER_SIZE && bytes_begin_with(bytes, BAM_SIGNATURE);
    return is_bam ? bytes.data[CYCLE_COUNT_AT] : -1;
}

/* Makes the next `size` bytes of a reader ready. */
static bool prepare(const Bam *bam, const Reader *reader, size_t size, Error *error)
{
    return reader->failed || bam_content_prepare(bam->content, reader->at + size, error);
}

bool bam_load_pixels(const Bam *bam, Error *error)
{
    return !bam->content || bam_content_prepare(bam->content, SIZE_MAX, error);
}

static bool read_frame(Reader *reader, BamFrame *frame, Error *error)
{
    frame->width = reader_u16(reader);
    frame->height = reader_u16(reader);
    frame->centre_x = reader_i16(reader);
    frame->centre_y = reader_i16(reader);
    uint32_t word = reader_u32(reader);
    size_t offset = word & ~BAM_RAW_BIT, start = MIN(offset, reader->size);
    frame->raw = word & BAM_RAW_BIT;
    frame->data = (Bytes){reader->data + start, reader->size - start};
    if (is_filler_box(bam_frame_box(frame)))
        return true;
    /* Real files do end within their last frame, but one that has lost a whole frame is cut. */
    return rect_check(bam_frame_box(frame), error) &&
           (frame->data.size ||
            FAIL(error, EDAMAGED, "its pixels at offset %zu lie past the end (%zu bytes)", offset,
                 reader->size));
}

static bool read_frames(Bam *bam, Reader *reader, Error *error)
{
    reader_holds(reader, bam->frame_count, BAM_FRAME_RECORD);
    size_t size = bam->frame_count * BAM_FRAME_RECORD + bam->cycle_count * BAM_CYCLE_RECORD;
    if (!reader_check(reader, "the frame table", error) || !prepare(bam, reader, size, error))
        return false;
    bam->frames = object_alloc(bam, bam->frame_count, sizeof *bam->frames);
    uint64_t pixels = 0;
    for (size_t i = 0; i < bam->frame_count; i++) {
        size_t at = reader->at;
        bool sound = read_frame(reader, &bam->frames[i], error);
        pixels += rect_area(bam_frame_box(&bam->frames[i]));
        if (!sound || !check_total_pixels(pixels, reader->size, error))
            return FAIL_IN(error, "offset %zu: frame %zu", at, i);
    }
    return true;
}

static bool read_cycles(Bam *bam, Reader *reader, size_t lookup_at, Error *error)
{
    bam->cycles = object_alloc(bam, bam->cycle_count, sizeof *bam->cycles);
    for (size_t i = 0; i < bam->cycle_count; i++) {
        BamCycle *cycle = &bam->cycles[i];
        cycle->length = reader_u16(reader);
        cycle->first = reader_u16(reader);
        if (cycle->length)
            bam->lookup_count = MAX(bam->lookup_count, (size_t)cycle->first + cycle->length);
    }
    if (!reader_check(reader, "the cycle table", error))
        return false;
    Reader lookup = reader_at((Bytes){reader->data, reader->size}, lookup_at);
    if (bam->lookup_count && !reader_holds(&lookup, bam->lookup_count, 2))
        return reader_check(&lookup, "the lookup table", error);
    if (bam->lookup_count && !prepare(bam, &lookup, 2 * bam->lookup_count, error))
        return false;
    bam->lookup = object_alloc(bam, bam->lookup_count, sizeof *bam->lookup);
    for (size_t i = 0; i < bam->lookup_count; i++)
        bam->lookup[i] = reader_u16(&lookup);
    return true;
}

static size_t nearer_end(size_t end, size_t start, size_t candidate)
{
    return candidate > start ? MIN(end, candidate) : end;
}

/* A short palette ends where the next table or the next frame's pixels begin. */
static bool read_palette(Bam *bam, Bytes bytes, BamOffsets offsets, Error *error)
{
    size_t end = nearer_end(bytes.size, offsets.palette, offsets.frames);
    if (bam->lookup_count)
        end = nearer_end(end, offsets.palette, offsets.lookup);
    for (size_t i = 0; i < bam->frame_count; i++)
        if (rect_area(bam_frame_box(&bam->frames[i])))
            end = nearer_end(end, offsets.palette, bytes.size - bam->frames[i].data.size);
    Reader reader = reader_at((Bytes){bytes.data, end}, offsets.palette);
    if (!prepare(bam, &reader, 4 * (size_t)BAM_COLOURS, error))
        return false;
    for (size_t i = 0; i < BAM_COLOURS && reader_left(&reader) >= 4; i++) {
        const uint8_t *entry = reader_take(&reader, 4);
        bam->palette[i] = (Colour){entry[2], entry[1], entry[0], entry[3]};
    }
    return reader_check(&reader, "the palette", error);
}

int bam_first_green(const Bam *bam)
{
    for (int i = 0; i < BAM_COLOURS; i++)
        if (same_rgb(bam->palette[i], (Colour){0, 255, 0, 0}))
            return i;
    return -1;
}

/* A BAMC is inflated only as far as it has been read, though always past its filler frames. A frame
 * that cannot be inflated has no runs. */
static BamRuns loaded_runs(const Bam *bam, size_t frame)
{
    BamRuns runs = runs_of(bam, &bam->frames[frame]);
    Error damage;
    if (runs.left > 1 && !bam_load_pixels(bam, &damage))
        runs.end = runs.at;
    return runs;
}

bool bam_uses_index(const Bam *bam, uint8_t index)
{
    for (size_t i = 0; i < bam->frame_count; i++)
        for (BamRuns runs = loaded_runs(bam, i); runs_next(&runs);)
            if (runs.index == index)
                return true;
    return false;
}

uint8_t bam_find_transparent(const Bam *bam)
{
    int green = bam_first_green(bam);
    return green > 0 && bam_uses_index(bam, (uint8_t)green) ? (uint8_t)green : 0;
}

/* The pixels that decide what is listed: that of each filler frame, which may be blank, and all of
 * them where the transparent index depends on whether a green is used. */
static bool prepare_telling_pixels(const Bam *bam, Bytes bytes, Error *error)
{
    size_t end = 0;
    bool has_art = false;
    for (size_t i = 0; i < bam->frame_count; i++) {
        size_t area = rect_area(bam_frame_box(&bam->frames[i]));
        has_art |= area > 1;
        if (area == 1)
            end = MAX(end, bytes.size - bam->frames[i].data.size + LONGEST_PIXEL);
    }
    /* With no frame to decode, nothing else would ever find damage in the rest. */
    if (!has_art || bam_first_green(bam) > 0)
        return bam_load_pixels(bam, error);
    return bam_content_prepare(bam->content, end, error);
}

Bam *bam_read_tables(const Blob *content, Error *error)
{
    SCOPED Bam *bam = NEW(Bam);
    bam->compressed = bytes_begin_with(bytes_of(content), BAMC_SIGNATURE);
    bam->content = object_adopt(bam, bam_content_open(content, error));
    if (!bam->content || !bam_content_prepare(bam->content, BAM_HEADER_SIZE, error))
        return NULL;
    Bytes bytes = bam_content_bytes(bam->content);
    if (!bytes_begin_with(bytes, BAM_SIGNATURE))
        return FAIL_NULL(error, EDAMAGED, "offset 0: the signature is not that of a BAM V1");

    Reader header = reader_at(bytes, SIGNATURE_SIZE);
    bam->frame_count = reader_u16(&header);
    bam->cycle_count = reader_u8(&header);
    bam->coded = reader_u8(&header);
    BamOffsets offsets;
    offsets.frames = reader_u32(&header);
    offsets.palette = reader_u32(&header);
    offsets.lookup = reader_u32(&header);
    Reader tables = reader_at(bytes, offsets.frames);
    if (!reader_check(&header, "the header", error) || !read_frames(bam, &tables, error) ||
        !read_cycles(bam, &tables, offsets.lookup, error) ||
        !read_palette(bam, bytes, offsets, error) || !prepare_telling_pixels(bam, bytes, error))
        return NULL;
    bam->transparent = bam_find_transparent(bam);
    return hold(bam);
}

Bam *bam_read(const Blob *content, Error *error)
{
    SCOPED Bam *bam = bam_read_tables(content, error);
    return bam && bam_load_pixels(bam, error) ? hold(bam) : NULL;
}

/* Whole blocks of pixels are quicker to write than a few single ones. What is written too much is
 * overwritten by the pixels that follow. */
static size_t in_whole_blocks(size_t count, size_t room)
{
    size_t rounded = (count + PIXEL_BLOCK - 1) / PIXEL_BLOCK * PIXEL_BLOCK;
    return MIN(rounded, room);
}

/* Takes all pixels up to the next coded run at once, and returns how many they are. */
static size_t copy_uncoded(BamRuns *runs, Pixel *restrict pixels)
{
    const uint8_t *restrict from = runs->at;
    size_t room = MIN(runs->left, (size_t)(runs->end - from));
    const uint8_t *run = room && runs->coded >= 0 ? memchr(from, runs->coded, room) : NULL;
    size_t count = run ? (size_t)(run - from) : room;
    for (size_t i = 0, end = in_whole_blocks(count, room); i < end; i++)
        pixels[i] = from[i];
    runs->at += count;
    runs->left -= count;
    return count;
}

void bam_decode(const Bam *bam, size_t frame, Pixel *pixels)
{
    BamRuns runs = loaded_runs(bam, frame);
    for (size_t length = 1; length; pixels += length) {
        pixels += copy_uncoded(&runs, pixels);
        length = runs_next(&runs);
        for (size_t i = 0, end = in_whole_blocks(length, length + runs.left); i < end; i++)
            pixels[i] = runs.index;
    }
    while (runs.left--)
        *pixels++ = bam->transparent;
}

bool bam_is_blank(const Bam *bam)
{
    SCOPED bool *is_played = object_new(bam->frame_count * sizeof *is_played);
    for (size_t i = 0; i < bam->lookup_count; i++)
        if (bam->lookup[i] < bam->frame_count)
            is_played[bam->lookup[i]] = true;
    for (size_t i = 0; i < bam->frame_count; i++) {
        if (!is_played[i] || is_filler_box(bam_frame_box(&bam->frames[i])))
            continue;
        for (BamRuns runs = loaded_runs(bam, i); runs_next(&runs);)
            if (runs.index != bam->transparent)
                return false;
    }
    return true;
}
