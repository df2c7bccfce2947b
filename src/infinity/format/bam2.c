#include "bam2.h"
#include "frame_limits.h"

#include "creaturefs/base/reader.h"

#define FRAME_RECORD 12
#define CYCLE_RECORD 4
#define BLOCK_RECORD 28
#define MOST_CYCLES 4096  /* each may list every frame */
#define MOST_FRAMES 65536 /* cycles name them in 16 bits */

static bool check_table(Reader *reader, size_t count, size_t record, const char *what, Error *error)
{
    reader_holds(reader, count, record);
    return reader_check(reader, what, error);
}

static bool read_blocks(Bam2 *bam, Reader reader, Error *error)
{
    if (!check_table(&reader, bam->block_count, BLOCK_RECORD, "the block table", error))
        return false;
    bam->blocks = object_alloc(bam, bam->block_count, sizeof *bam->blocks);
    for (size_t i = 0; i < bam->block_count; i++) {
        uint32_t page = reader_u32(&reader);
        int fields[6];
        for (size_t j = 0; j < COUNT_OF(fields); j++) {
            uint32_t value = reader_u32(&reader);
            if (value > LIMIT_FRAME_SIDE)
                return FAIL(error, EFBIG, "offset %zu: block %zu: %u is over the limit of %d",
                            reader.at - 4, i, value, LIMIT_FRAME_SIDE);
            fields[j] = (int)value;
        }
        Rect source = {fields[0], fields[1], fields[2], fields[3]};
        bam->blocks[i] = (Bam2Block){page, source, fields[4], fields[5]};
    }
    return true;
}

/* Adds the work of drawing the frame to `pixels`. */
static bool read_frame(const Bam2 *bam, Reader *reader, Bam2Frame *frame, uint64_t *pixels,
                       Error *error)
{
    frame->box.width = reader_u16(reader);
    frame->box.height = reader_u16(reader);
    frame->box.x = -reader_i16(reader);
    frame->box.y = -reader_i16(reader);
    frame->first_block = reader_u16(reader);
    frame->block_count = reader_u16(reader);
    if (frame->block_count && frame->first_block + frame->block_count > bam->block_count)
        return FAIL(error, EDAMAGED, "its blocks lie past the last of %zu", bam->block_count);
    uint64_t drawn = 0;
    for (size_t i = 0; i < frame->block_count; i++)
        drawn += 1 + rect_area(bam->blocks[frame->first_block + i].source);
    *pixels += MAX(drawn, rect_area(frame->box));
    return (is_filler_box(frame->box) || rect_check(frame->box, error)) &&
           check_total_pixels(*pixels, reader->size, error);
}

static bool read_frames(Bam2 *bam, Reader reader, Error *error)
{
    if (!check_table(&reader, bam->frame_count, FRAME_RECORD, "the frame table", error))
        return false;
    if (bam->frame_count > MOST_FRAMES)
        return FAIL(error, EFBIG, "offset 8: %zu frames are more than cycles can name",
                    bam->frame_count);
    bam->frames = object_alloc(bam, bam->frame_count, sizeof *bam->frames);
    uint64_t pixels = 0;
    for (size_t i = 0; i < bam->frame_count; i++)
        if (!read_frame(bam, &reader, &bam->frames[i], &pixels, error))
            return FAIL_IN(error, "offset %zu: frame %zu", reader.at - FRAME_RECORD, i);
    return true;
}

static bool read_cycles(Bam2 *bam, Reader reader, Error *error)
{
    if (!check_table(&reader, bam->cycle_count, CYCLE_RECORD, "the cycle table", error))
        return false;
    if (bam->cycle_count > MOST_CYCLES)
        return FAIL(error, EFBIG, "offset 12: %zu cycles are over the limit of %d",
                    bam->cycle_count, MOST_CYCLES);
    bam->cycles = object_alloc(bam, bam->cycle_count, sizeof *bam->cycles);
    for (size_t i = 0; i < bam->cycle_count; i++) {
        size_t length = reader_u16(&reader), first = reader_u16(&reader);
        first = MIN(first, bam->frame_count);
        bam->cycles[i] = (Bam2Cycle){first, MIN(length, bam->frame_count - first)};
    }
    return true;
}

Bam2 *bam2_read(Bytes bytes, Error *error)
{
    if (!bytes_begin_with(bytes, BAM2_SIGNATURE))
        return FAIL_NULL(error, EDAMAGED, "offset 0: the signature is not that of a BAM V2");
    SCOPED Bam2 *bam = NEW(Bam2);
    Reader header = reader_at(bytes, strlen(BAM2_SIGNATURE));
    bam->frame_count = reader_u32(&header);
    bam->cycle_count = reader_u32(&header);
    bam->block_count = reader_u32(&header);
    Reader frames = reader_at(bytes, reader_u32(&header));
    Reader cycles = reader_at(bytes, reader_u32(&header));
    Reader blocks = reader_at(bytes, reader_u32(&header));
    bool sound = reader_check(&header, "the header", error) && read_blocks(bam, blocks, error) &&
                 read_frames(bam, frames, error) && read_cycles(bam, cycles, error);
    return sound ? hold(bam) : NULL;
}

Name bam2_page_name(uint32_t page)
{
    return name_format("MOS%04u.PVRZ", page);
}
