#include "drafts.h"

#include "infinity/format/frame_limits.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/nearest.h"
#include "creaturefs/tree/paint.h"

#define GROUP_OF_FILLER SIZE_MAX

/* An object. */
struct Draft {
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
static Bitmap *stored_frame(const Draft *draft, size_t frame)
{
    SCOPED Bitmap *whole = bitmap_new(bam_frame_box(&draft->bam->frames[frame]), draft->palette);
    bam_decode(draft->bam, frame, whole->pixels);
    return bitmap_crop(whole);
}

static void remember(Draft *draft, Map *frames, uint64_t key, size_t frame)
{
    if (map_get(frames, key))
        return;
    uint32_t *number = object_alloc(draft, 1, sizeof *number);
    *number = (uint32_t)frame;
    map_put(frames, key, number);
}

/* The number of a frame that looks the same, or NULL. */
static const uint32_t *recall(const Draft *draft, const Map *frames, uint64_t key,
                              const Bitmap *bitmap)
{
    const uint32_t *number = map_get(frames, key);
    if (!number)
        return NULL;
    SCOPED Bitmap *stored = stored_frame(draft, *number);
    return bitmap_equal(stored, bitmap) ? number : NULL;
}

/* A copy of another group's frame shares its pixels in the file, until either is repainted. */
static bool add_frame(Draft *draft, const Bitmap *bitmap, size_t group, uint32_t *frame,
                      Error *error)
{
    Bam *bam = draft->bam;
    uint64_t look = look_of(bitmap), key = hash_mix(look, group);
    const uint32_t *same = recall(draft, draft->by_look_and_group, key, bitmap);
    *frame = same ? *same : (uint32_t)bam->frame_count;
    if (same)
        return true;
    if (!rect_check(bitmap->box, error) || !bam_set_frame(bam, *frame, bitmap, error))
        return false;
    const uint32_t *original = recall(draft, draft->by_look, look, bitmap);
    if (original)
        bam->frames[*frame] = bam->frames[*original];
    remember(draft, draft->by_look, look, *frame);
    remember(draft, draft->by_look_and_group, key, *frame);
    return true;
}

Draft *draft_new(Name file, const Bam *start, Colouring colouring)
{
    Draft *draft = NEW(Draft);
    draft->file = file;
    draft->bam = object_adopt(draft, bam_copy(start));
    draft->palette = object_adopt(draft, bam_palette(start, colouring_of(start, colouring)));
    draft->nearest = object_adopt(draft, nearest_new(draft->palette));
    draft->by_look = object_adopt(draft, map_new());
    draft->by_look_and_group = object_adopt(draft, map_new());
    draft->first_new_cycle = start->cycle_count;
    for (size_t i = 0; i < start->frame_count; i++) {
        if (is_filler_box(bam_frame_box(&start->frames[i])))
            continue;
        SCOPED Bitmap *bitmap = stored_frame(draft, i);
        remember(draft, draft->by_look_and_group, hash_mix(look_of(bitmap), 0), i);
    }
    return draft;
}

/* Steps */

static Pixel convert(const Draft *draft, const Palette *from, Pixel pixel)
{
    Colour colour = colour_of(from, pixel);
    if (!colour.a)
        return draft->palette->transparent;
    if (from && from->swatches[pixel].role == ROLE_SHADOW)
        return draft->palette->shadow;
    return nearest_paint(draft->nearest, colour);
}

static Bitmap *copy_frame(const Draft *draft, const Order *order, size_t step, Error *error)
{
    SCOPED Bitmap *stored = sprite_decode(order->sprite, order->frames[step], error);
    if (!stored)
        return NULL;
    bool keeps_indices = stored->palette && stored->palette->digest == draft->palette->digest;
    SCOPED Bitmap *copy = bitmap_new(stored->box, draft->palette);
    for (size_t i = 0; i < rect_area(stored->box); i++)
        copy->pixels[i] =
            keeps_indices ? stored->pixels[i] : convert(draft, stored->palette, stored->pixels[i]);
    if (order->is_mirrored)
        bitmap_mirror(copy);
    return bitmap_crop(copy);
}

/* Only the first picture of a given animation that has warnings is told of, or there would be
 * hundreds. */
static Bitmap *match_picture_of(const Draft *draft, const Order *order, size_t step, Save *save,
                                bool *has_warned, Error *error)
{
    SCOPED const Picture *picture = animation_picture(order->pictures, step, error);
    if (!picture)
        return NULL;
    SCOPED Painting *painting =
        match_to_palette(save->working, draft->palette, draft->file, picture, error);
    if (!painting)
        return NULL;
    for (size_t i = 0; !*has_warned && !order->group && i < painting->warning_count; i++)
        save_warn(save, "%s/%s, step %zu: %s", order->pictures->action,
                  order->pictures->orientation, step + 1, painting->warnings[i]);
    *has_warned |= painting->warning_count != 0;
    return hold(painting->cels->now);
}

static Bitmap *draw_step(const Draft *draft, const Order *order, size_t step, Save *save,
                         bool *has_warned, Error *error)
{
    if (order->pictures)
        return match_picture_of(draft, order, order_step(order, step), save, has_warned, error);
    if (order->sprite)
        return copy_frame(draft, order, order_step(order, step), error);
    return bitmap_new((Rect){0}, draft->palette);
}

/* Cycles */

/* They are empty until they are set, or until the draft is finished. */
static bool add_cycles(Draft *draft, size_t count, Error *error)
{
    while (draft->bam->cycle_count < count)
        if (!bam_set_cycle(draft->bam, draft->bam->cycle_count, NULL, 0, error))
            return false;
    return true;
}

bool draft_add(Draft *draft, const Order *order, Save *save, Error *error)
{
    SCOPED uint32_t *frames = object_new(order->count * sizeof *frames);
    size_t group = order->pictures || order->sprite ? order->group : GROUP_OF_FILLER;
    bool has_warned = false;
    for (size_t step = 0; step < order->count; step++) {
        SCOPED Bitmap *bitmap = draw_step(draft, order, step, save, &has_warned, error);
        if (!bitmap)
            return false;
        if (!add_frame(draft, bitmap, group, &frames[step], error))
            return FAIL_IN(error, "%s: cycle %zu, step %zu", draft->file, order->cycle, step + 1);
    }
    return (add_cycles(draft, order->file_cycles, error) &&
            bam_set_cycle(draft->bam, order->cycle, frames, order->count, error)) ||
           FAIL_IN(error, "%s", draft->file);
}

Blob *draft_finish(Draft *draft, Error *error)
{
    Bam *bam = draft->bam;
    SCOPED Bitmap *nothing = bitmap_new((Rect){0}, draft->palette);
    for (size_t i = draft->first_new_cycle; i < bam->cycle_count; i++) {
        uint32_t filler;
        if (!bam->cycles[i].length &&
            (!add_frame(draft, nothing, GROUP_OF_FILLER, &filler, error) ||
             !bam_set_cycle(bam, i, &filler, 1, error)))
            return FAIL_IN_NULL(error, "%s", draft->file);
    }
    Blob *content = bam_write(bam, error);
    return content ? content : FAIL_IN_NULL(error, "%s", draft->file);
}
