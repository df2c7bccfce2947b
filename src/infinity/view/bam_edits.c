#include "bam_edits.h"

#include "creaturefs/base/limits.h"

/* A pixel takes at most two bytes, so this many leave ample room for the tables. */
#define PIXELS_THAT_SURELY_FIT (LIMIT_RESOURCE / 4)

static void set_colours(Bam *bam, const SpriteEdits *edits)
{
    for (size_t i = 0; i < edits->colour_count; i++) {
        Pixel index = edits->colours[i].index;
        Colour colour = edits->colours[i].colour;
        bam->palette[index] = (Colour){colour.r, colour.g, colour.b, bam->palette[index].a};
    }
}

static bool set_frames(Bam *bam, const SpriteEdits *edits, Error *error)
{
    bam->frame_count = MIN(bam->frame_count, edits->frame_count);
    for (size_t i = 0; i < edits->frame_count; i++) {
        if (!edits->frames[i].has_pixels)
            continue;
        SCOPED Bitmap *bitmap = sprite_edits_frame(edits, i, error);
        if (!bitmap || !bam_set_frame(bam, i, bitmap, error))
            return false;
    }
    return true;
}

/* As a new file does. A frame that is added to such a BAM is meant to be played. */
static bool plays_all_in_order(const Sprite *sprite)
{
    if (sprite->cycle_count != 1 || sprite->cycles[0].count != sprite->frame_count)
        return false;
    for (size_t i = 0; i < sprite->frame_count; i++)
        if (sprite->cycles[0].frames[i] != i)
            return false;
    return true;
}

static bool play_in_order(Bam *bam, size_t count, Error *error)
{
    SCOPED uint32_t *frames = object_new(count * sizeof *frames);
    for (uint32_t i = 0; i < count; i++)
        frames[i] = i;
    return bam_set_cycle(bam, 0, frames, count, error);
}

static bool set_cycle(Bam *bam, size_t number, FrameList list, Error *error)
{
    SCOPED uint32_t *frames = object_new(list.count * sizeof *frames);
    for (size_t i = 0; i < list.count; i++)
        frames[i] = list.frames[i];
    return bam_set_cycle(bam, number, frames, list.count, error);
}

static bool set_cycles(Bam *bam, const SpriteEdits *edits, Error *error)
{
    bool adds_frames = edits->frame_count > edits->sprite->frame_count;
    if (adds_frames && plays_all_in_order(edits->sprite) && !edits->cycles[0].is_set &&
        !play_in_order(bam, edits->frame_count, error))
        return false;
    for (size_t i = 0; i < edits->cycle_count; i++) {
        const CycleEdit *edit = &edits->cycles[i];
        if (!edit->is_set && i < bam->cycle_count)
            continue;
        if (!set_cycle(bam, i, edit->is_set ? edit->list : (FrameList){0}, error))
            return false;
    }
    return true;
}

Blob *bam_edits_apply(const Bam *stored, const SpriteEdits *edits, Error *error)
{
    SCOPED Bam *bam = bam_copy(stored);
    set_colours(bam, edits);
    if (!set_frames(bam, edits, error) || !set_cycles(bam, edits, error))
        return NULL;
    return bam_write(bam, error);
}

/* Writing fails only for a huge file, or where a transparent index other than 0 would be lost:
 * through a new colour, or through a frame that has no room for the blank row that keeps it in use.
 */
static bool writing_may_fail(const Bam *stored, const SpriteEdits *edits)
{
    if (stored->transparent && edits->colour_count)
        return true;
    uint64_t pixels = 0;
    for (size_t i = 0; i < stored->frame_count; i++)
        pixels += rect_area(bam_frame_box(&stored->frames[i]));
    for (size_t i = 0; i < edits->frame_count; i++) {
        const FrameEdit *edit = &edits->frames[i];
        if (!edit->has_pixels)
            continue;
        if (stored->transparent && edit->box.height >= LIMIT_FRAME_SIDE)
            return true;
        pixels += rect_area(edit->box) + (size_t)edit->box.width;
    }
    return pixels > PIXELS_THAT_SURELY_FIT;
}

bool bam_edits_check(const Bam *stored, const SpriteEdits *edits, Error *error)
{
    if (writing_may_fail(stored, edits)) {
        SCOPED Blob *content = bam_edits_apply(stored, edits, error);
        return content != NULL;
    }
    SCOPED Bam *bam = bam_copy(stored);
    return set_cycles(bam, edits, error);
}
