/* The outline: every pixel that shares a side with a coloured one. */
#include "icn_layout.h"

static Pixel with_outline(Pixel index, bool outlined)
{
    static const Pixel pairs[][2] = {{0, ICN_OUTLINE}, {4, 6}, {3, 7}, {2, 7}, {1, 7}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][!outlined] == index)
            return pairs[i][outlined];
    return index;
}

Bitmap *icn_outlined(const Bitmap *bitmap)
{
    Rect box = {bitmap->box.x - 1, bitmap->box.y - 1, bitmap->box.width + 2,
                bitmap->box.height + 2};
    SCOPED Bitmap *ringed = bitmap_reframe(bitmap, box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            bool touches =
                is_colour(bitmap_at(bitmap, x - 1, y)) || is_colour(bitmap_at(bitmap, x + 1, y)) ||
                is_colour(bitmap_at(bitmap, x, y - 1)) || is_colour(bitmap_at(bitmap, x, y + 1));
            Pixel *pixel = &ringed->pixels[rect_index(box, x, y)];
            *pixel = with_outline(*pixel, touches);
        }
    }
    return bitmap_crop(ringed);
}

static bool needs_new_outline(const Bitmap *was, const Bitmap *now)
{
    bool had_outline = false, shape_changed = false;
    Rect box = rect_union(was->box, now->box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Pixel old = bitmap_at(was, x, y);
            had_outline |= with_outline(old, false) != old;
            shape_changed |= is_colour(old) != is_colour(bitmap_at(now, x, y));
        }
    }
    return had_outline && shape_changed;
}

Bitmap *icn_complete(const Sprite *sprite, size_t frame, const Bitmap *was, const Bitmap *now)
{
    if (was && !(sprite->frames[frame].flags & MONOCHROME) && needs_new_outline(was, now))
        return icn_outlined(now);
    return bitmap_crop(now);
}
