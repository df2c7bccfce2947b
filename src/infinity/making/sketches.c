#include "sketches.h"

#include "infinity/format/frame_limits.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/nearest.h"
#include "creaturefs/tree/paint.h"

#define GROUP_OF_FILLER SIZE_MAX

/* An object. */
struct FileSketch {
    Name file;
    Bam *bam;
    const Palette *palette;
    Nearest *nearest;
    /* Each leads from a hash to the number of a frame. */
    Map *by_look, *by_look_and_group;
    size_t first_new_cycle;
};

/* Frames */

static uint64_t look_of(const Bitmap *bitmap)
{
    Bytes box = {(const uint8_t *)&bitmap->box, sizeof bitmap->box};
    Bytes pixels = {(const uint8_t *)bitmap->pixels, rect_area(bitmap->box) * sizeof(Pixel)};
    return hash_bytes(hash_bytes(0, box), pixels);
}

/* Cropped. */
static Bitmap *stored_frame(const FileSketch *sketch, size_t frame)
{
    SCOPED Bitmap *whole = bitmap_new(bam_frame_box(&sketch->bam->frames[frame]), sketch->palette);
    bam_decode(sketch->bam, frame, whole->pixels);
    return bitmap_crop(whole);
}

static void remember(FileSketch *sketch, Map *frames, uint64_t key, size_t frame)
{
    if (map_get(frames, key))
        return;
    uint32_t *number = object_alloc(sketch, 1, sizeof *number);
    *number = (uint32_t)frame;
    map_put(frames, key, number);
}

/* The number of a frame that looks the same, or NULL. */
static const uint32_t *recall(const FileSketch *sketch, const Map *frames, uint64_t key,
                              const Bitmap *bitmap)
{
    const uint32_t *number = map_get(frames, key);
    if (!number)
        return NULL;
    SCOPED Bitmap *stored = stored_frame(sketch, *number);
    return bitmap_equal(stored, bitmap) ? number : NULL;
}

/* A copy of another group's frame shares its pixels in the file, until either is repainted. */
static bool add_frame(FileSketch *sketch, const Bitmap *bitmap, size_t group, uint32_t *frame,
                      Error *error)
{
    Bam *bam = sketch->bam;
    uint64_t look = look_of(bitmap), key = hash_mix(look, group);
    const uint32_t *same = recall(sketch, sketch->by_look_and_group, key, bitmap);
    *frame = same ? *same : (uint32_t)bam->frame_count;
    if (same)
        return true;
    if (!rect_check(bitmap->box, error) || !bam_set_frame(bam, *frame, bitmap, error))
        return false;
    const uint32_t *original = recall(sketch, sketch->by_look, look, bitmap);
    if (original)
        bam->frames[*frame] = bam->frames[*original];
    remember(sketch, sketch->by_look, look, *frame);
    remember(sketch, sketch->by_look_and_group, key, *frame);
    return true;
}

FileSketch *sketch_new(Name file, const Bam *start, Colouring colouring)
{
    FileSketch *sketch = NEW(FileSketch);
    sketch->file = file;
    sketch->bam = object_adopt(sketch, bam_copy(start));
    sketch->palette = object_adopt(sketch, bam_palette(start, colouring_of(start, colouring)));
    sketch->nearest = object_adopt(sketch, nearest_new(sketch->palette));
    sketch->by_look = object_adopt(sketch, map_new());
    sketch->by_look_and_group = object_adopt(sketch, map_new());
    sketch->first_new_cycle = start->cycle_count;
    for (size_t i = 0; i < start->frame_count; i++) {
        if (is_filler_box(bam_frame_box(&start->frames[i])))
            continue;
        SCOPED Bitmap *bitmap = stored_frame(sketch, i);
        remember(sketch, sketch->by_look_and_group, hash_mix(look_of(bitmap), 0), i);
    }
    return sketch;
}

/* Steps */

static Pixel convert(const FileSketch *sketch, const Palette *from, Pixel pixel)
{
    Colour colour = colour_of(from, pixel);
    if (!colour.a)
        return sketch->palette->transparent;
    if (from && from->swatches[pixel].role == ROLE_SHADOW)
        return sketch->palette->shadow;
    return nearest_paint(sketch->nearest, colour);
}

static Bitmap *copy_frame(const FileSketch *sketch, const Order *order, size_t step, Error *error)
{
    SCOPED Bitmap *stored = sprite_decode(order->sprite, order->frames[step], error);
    if (!stored)
        return NULL;
    bool keeps_indices = stored->palette && stored->palette->digest == sketch->palette->digest;
    SCOPED Bitmap *copy = bitmap_new(stored->box, sketch->palette);
    for (size_t i = 0; i < rect_area(stored->box); i++)
        copy->pixels[i] =
            keeps_indices ? stored->pixels[i] : convert(sketch, stored->palette, stored->pixels[i]);
    if (order->is_mirrored)
        bitmap_mirror(copy);
    return bitmap_crop(copy);
}

/* Only the first picture of a given animation that has warnings is told of, or there would be
 * hundreds. */
static Bitmap *match_picture_of(const FileSketch *sketch, const Order *order, size_t step,
                                Save *save, bool *has_warned, Error *error)
{
    SCOPED const Picture *picture = animation_picture(order->pictures, step, error);
    if (!picture)
        return NULL;
    SCOPED Painting *painting =
        match_to_palette(save->working, sketch->palette, sketch->file, picture, error);
    if (!painting)
        return NULL;
    for (size_t i = 0; !*has_warned && !order->group && i < painting->warning_count; i++)
        save_warn(save, "%s/%s, step %zu: %s", order->pictures->action,
                  order->pictures->orientation, step + 1, painting->warnings[i]);
    *has_warned |= painting->warning_count != 0;
    return hold(painting->cels->now);
}

static Bitmap *draw_step(const FileSketch *sketch, const Order *order, size_t step, Save *save,
                         bool *has_warned, Error *error)
{
    if (order->pictures)
        return match_picture_of(sketch, order, order_step(order, step), save, has_warned, error);
    if (order->sprite)
        return copy_frame(sketch, order, order_step(order, step), error);
    return bitmap_new((Rect){0}, sketch->palette);
}

/* Cycles */

/* They are empty until they are set, or until the sketch is finished. */
static bool add_cycles(FileSketch *sketch, size_t count, Error *error)
{
    while (sketch->bam->cycle_count < count)
        if (!bam_set_cycle(sketch->bam, sketch->bam->cycle_count, NULL, 0, error))
            return false;
    return true;
}

bool sketch_add(FileSketch *sketch, const Order *order, Save *save, Error *error)
{
    SCOPED uint32_t *frames = object_new(order->count * sizeof *frames);
    size_t group = order->pictures || order->sprite ? order->group : GROUP_OF_FILLER;
    bool has_warned = false;
    for (size_t step = 0; step < order->count; step++) {
        SCOPED Bitmap *bitmap = draw_step(sketch, order, step, save, &has_warned, error);
        if (!bitmap)
            return false;
        if (!add_frame(sketch, bitmap, group, &frames[step], error))
            return FAIL_IN(error, "%s: cycle %zu, step %zu", sketch->file, order->cycle, step + 1);
    }
    return (add_cycles(sketch, order->file_cycles, error) &&
            bam_set_cycle(sketch->bam, order->cycle, frames, order->count, error)) ||
           FAIL_IN(error, "%s", sketch->file);
}

Blob *sketch_finish(FileSketch *sketch, Error *error)
{
    Bam *bam = sketch->bam;
    SCOPED Bitmap *nothing = bitmap_new((Rect){0}, sketch->palette);
    for (size_t i = sketch->first_new_cycle; i < bam->cycle_count; i++) {
        uint32_t filler;
        if (!bam->cycles[i].length &&
            (!add_frame(sketch, nothing, GROUP_OF_FILLER, &filler, error) ||
             !bam_set_cycle(bam, i, &filler, 1, error)))
            return FAIL_IN_NULL(error, "%s", sketch->file);
    }
    Blob *content = bam_write(bam, error);
    return content ? content : FAIL_IN_NULL(error, "%s", sketch->file);
}
