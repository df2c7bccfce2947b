#include "strip.h"
#include "workings.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"

#include <string.h>

#define MOST_KEPT_BYTES (64 * MEBIBYTE)

Recipe *recipe_new(const char *title)
{
    Recipe *recipe = NEW(Recipe);
    Workings *workings = recipe->workings = object_adopt(recipe, NEW(Workings));
    workings->title = title;
    workings->notes = object_adopt(workings, report_new());
    workings->pictures = object_adopt(workings, map_new());
    return recipe;
}

Animation *recipe_animation(const Recipe *recipe, const char *action, const char *orientation)
{
    for (size_t i = 0; i < recipe->animation_count; i++) {
        Animation *animation = &recipe->animations[i];
        if (strcmp(animation->action, action) == 0 &&
            strcmp(animation->orientation, orientation) == 0)
            return animation;
    }
    return NULL;
}

void recipe_note(const Recipe *recipe, const char *format, ...)
{
    SCOPED Blob *text = blob_new();
    BLOB_PRINT_REST(text, format);
    report_add(recipe->workings->notes, LOG_NOTICE, "%s: %s", recipe->workings->title,
               blob_text(text));
}

/* Pictures */

/* A copy of the part that lies in `box`, flipped or not. */
static Picture *copy_part(const Picture *picture, Rect box, bool is_mirrored, Error *error)
{
    Picture *part = picture_new((uint32_t)box.width, (uint32_t)box.height, picture->indices, error);
    if (!part)
        return NULL;
    part->box = is_mirrored ? rect_mirrored(box) : box;
    part->table_count = picture->table_count;
    memcpy(part->table, picture->table, sizeof part->table);
    for (int y = box.y, to = 0; y < box.y + box.height; y++) {
        size_t row = rect_index(picture->box, box.x, y);
        for (int x = 0; x < box.width; x++, to++) {
            size_t from = row + (size_t)(is_mirrored ? box.width - 1 - x : x);
            part->colours[to] = picture->colours[from];
            if (part->indices)
                part->indices[to] = picture->indices[from];
        }
    }
    return part;
}

/* Renders are mostly margin. One blank pixel of it stays, so that art is never taken for a picture
 * that fills its canvas. */
static Picture *without_margin(const Picture *picture, Error *error)
{
    Rect whole = picture->box, art = picture_bounds(picture);
    if (rect_is_empty(art))
        return copy_part(picture, (Rect){whole.x, whole.y, 1, 1}, false, error);
    int left = MAX(art.x - 1, whole.x), top = MAX(art.y - 1, whole.y);
    int right = MIN(art.x + art.width + 1, whole.x + whole.width);
    int bottom = MIN(art.y + art.height + 1, whole.y + whole.height);
    return copy_part(picture, (Rect){left, top, right - left, bottom - top}, false, error);
}

static const Picture *kept_picture(Workings *workings, const Strip *strip, size_t step,
                                   Error *error)
{
    uint64_t key = hash_pointer(step, strip);
    const Picture *kept = map_get(workings->pictures, key);
    if (kept)
        return hold(kept);
    SCOPED Picture *whole = strip_picture(strip, step, error);
    if (!whole)
        return NULL;
    Picture *picture = without_margin(whole, error);
    if (picture && workings->picture_bytes + object_weight(picture) <= MOST_KEPT_BYTES) {
        workings->picture_bytes += object_weight(picture);
        map_put(workings->pictures, key, object_adopt(workings, hold(picture)));
    }
    return picture;
}

const Picture *animation_picture(const Animation *animation, size_t step, Error *error)
{
    SCOPED const Picture *picture =
        kept_picture(animation->workings, animation->strip, animation->first + step, error);
    if (picture && animation->is_mirrored)
        return copy_part(picture, picture->box, true, error);
    return hold(picture);
}
