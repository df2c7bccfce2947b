/* The outline: every pixel that shares a side with a coloured one. */
#include "icn_layout.h"

#include <string.h>

#define FRAMES_TO_ASK 3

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
            bool touches = icn_is_colour(bitmap_at(bitmap, x - 1, y)) ||
                           icn_is_colour(bitmap_at(bitmap, x + 1, y)) ||
                           icn_is_colour(bitmap_at(bitmap, x, y - 1)) ||
                           icn_is_colour(bitmap_at(bitmap, x, y + 1));
            Pixel *pixel = &ringed->pixels[rect_index(box, x, y)];
            *pixel = with_outline(*pixel, touches);
        }
    }
    return bitmap_crop(ringed);
}

/* A monochrome frame's pixels have the outline's index, and are visible. */
static bool is_monochrome(const Bitmap *bitmap)
{
    return bitmap->palette->swatches[ICN_OUTLINE].role != ROLE_INVISIBLE;
}

static bool has_outline(const Bitmap *bitmap)
{
    for (size_t at = 0, area = rect_area(bitmap->box); at < area; at++)
        if (with_outline(bitmap->pixels[at], false) != bitmap->pixels[at])
            return true;
    return false;
}

/* The first few frames speak for all. One of a single pixel only stands for "nothing". */
static bool frames_have_outlines(const Sprite *sprite)
{
    size_t left = FRAMES_TO_ASK;
    for (size_t i = 0; left && i < sprite->frame_count; i++) {
        if (rect_area(sprite->frames[i].box) <= 1 || sprite->frames[i].flags & ICN_MONOCHROME)
            continue;
        Error damage;
        SCOPED Bitmap *frame = sprite_decode(sprite, i, &damage);
        if (frame && has_outline(frame))
            return true;
        left--;
    }
    return false;
}

static bool shape_differs(const Bitmap *was, const Bitmap *now)
{
    Rect box = rect_union(was->box, now->box);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (icn_is_colour(bitmap_at(was, x, y)) != icn_is_colour(bitmap_at(now, x, y)))
                return true;
    return false;
}

static bool is_only_moved(const Bitmap *was, const Bitmap *now)
{
    return was->box.width == now->box.width && was->box.height == now->box.height &&
           memcmp(was->pixels, now->pixels, rect_area(now->box) * sizeof(Pixel)) == 0;
}

/* A shadow that is painted or erased under the old outline leaves it there. */
static Bitmap *with_old_outline(const Bitmap *was, const Bitmap *now)
{
    SCOPED Bitmap *whole = bitmap_reframe(now, rect_union(was->box, now->box));
    for (int y = was->box.y; y < was->box.y + was->box.height; y++) {
        for (int x = was->box.x; x < was->box.x + was->box.width; x++) {
            Pixel old = bitmap_at(was, x, y), *pixel = &whole->pixels[rect_index(whole->box, x, y)];
            if (with_outline(old, false) != old)
                *pixel = with_outline(*pixel, true);
        }
    }
    return bitmap_crop(whole);
}

Bitmap *icn_complete(const Sprite *sprite, const Bitmap *was, const Bitmap *now)
{
    if (is_monochrome(now))
        return hold(now);
    if (!was)
        return frames_have_outlines(sprite) ? icn_outlined(now) : hold(now);
    if (!has_outline(was) || is_only_moved(was, now))
        return hold(now);
    return shape_differs(was, now) ? icn_outlined(now) : with_old_outline(was, now);
}

Rect icn_body_within(const Bitmap *frame, Rect part)
{
    Rect body = {0};
    for (int y = part.y; y < part.y + part.height; y++)
        for (int x = part.x; x < part.x + part.width; x++)
            if (icn_is_colour(bitmap_at(frame, x, y)))
                body = rect_union(body, (Rect){x, y, 1, 1});
    return body;
}
