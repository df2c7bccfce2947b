#include "creaturefs/image/bitmap.h"

#include "creaturefs/base/limits.h"

#include <string.h>

Rect rect_union(Rect a, Rect b)
{
    if (rect_is_empty(b))
        return rect_is_empty(a) ? (Rect){0} : a;
    if (rect_is_empty(a))
        return b;
    int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
    return (Rect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
                  MAX(a.y + a.height, b.y + b.height) - y};
}

Rect rect_mirrored(Rect rect)
{
    return (Rect){-rect.x - rect.width, rect.y, rect.width, rect.height};
}

bool rect_check(Rect rect, Error *error)
{
    if (rect.width > LIMIT_FRAME_SIDE || rect.height > LIMIT_FRAME_SIDE)
        return FAIL(error, EFBIG, "%d by %d pixels is over the limit of %d on a side", rect.width,
                    rect.height, LIMIT_FRAME_SIDE);
    const int most = LIMIT_FRAME_DISTANCE;
    if (!rect_is_empty(rect) && (rect.x < -most || rect.y < -most || rect.x > most - rect.width ||
                                 rect.y > most - rect.height))
        return FAIL(error, EFBIG, "at (%d, %d) it reaches over %d pixels from the ground point",
                    rect.x, rect.y, most);
    return true;
}

Bitmap *bitmap_new(Rect box, const Palette *palette)
{
    Bitmap *bitmap = NEW(Bitmap);
    bitmap->box = rect_is_empty(box) ? (Rect){0} : box;
    bitmap->palette = object_adopt(bitmap, hold(palette));
    bitmap->blank = palette ? palette->transparent : 0;
    bitmap->pixels = object_alloc(bitmap, rect_area(box), sizeof(Pixel));
    for (size_t i = 0, count = bitmap->blank ? rect_area(box) : 0; i < count; i++)
        bitmap->pixels[i] = bitmap->blank;
    return bitmap;
}

Bitmap *bitmap_reframe(const Bitmap *bitmap, Rect box)
{
    Bitmap *framed = bitmap_new(box, bitmap->palette);
    Rect from = bitmap->box;
    int left = MAX(from.x, box.x), right = MIN(from.x + from.width, box.x + box.width);
    int top = MAX(from.y, box.y), bottom = MIN(from.y + from.height, box.y + box.height);
    for (int y = top; left < right && y < bottom; y++)
        memcpy(&framed->pixels[rect_index(box, left, y)],
               &bitmap->pixels[rect_index(from, left, y)], (size_t)(right - left) * sizeof(Pixel));
    return framed;
}

Rect bitmap_bounds(const Bitmap *bitmap)
{
    Rect box = bitmap->box, bounds = {0};
    for (int y = box.y; y < box.y + box.height; y++) {
        const Pixel *row = &bitmap->pixels[rect_index(box, box.x, y)];
        int first = 0, end = box.width;
        while (first < end && row[first] == bitmap->blank)
            first++;
        while (first < end && row[end - 1] == bitmap->blank)
            end--;
        bounds = rect_union(bounds, (Rect){box.x + first, y, end - first, 1});
    }
    return bounds;
}

Rect bitmap_visible_bounds(const Bitmap *bitmap)
{
    Rect box = bitmap->box, bounds = {0};
    for (int y = box.y; y < box.y + box.height; y++) {
        const Pixel *row = &bitmap->pixels[rect_index(box, box.x, y)];
        int first = 0, end = box.width;
        while (first < end && !colour_of(bitmap->palette, row[first]).a)
            first++;
        while (first < end && !colour_of(bitmap->palette, row[end - 1]).a)
            end--;
        bounds = rect_union(bounds, (Rect){box.x + first, y, end - first, 1});
    }
    return bounds;
}

Bitmap *bitmap_crop(const Bitmap *bitmap)
{
    return bitmap_reframe(bitmap, bitmap_bounds(bitmap));
}

bool bitmap_equal(const Bitmap *a, const Bitmap *b)
{
    Rect box = rect_union(a->box, b->box);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (bitmap_at(a, x, y) != bitmap_at(b, x, y))
                return false;
    return true;
}

void bitmap_mirror(Bitmap *bitmap)
{
    size_t width = (size_t)bitmap->box.width, area = rect_area(bitmap->box);
    for (size_t start = 0; start < area; start += width) {
        Pixel *row = bitmap->pixels + start;
        for (size_t x = 0; x < width / 2; x++) {
            Pixel left = row[x];
            row[x] = row[width - 1 - x];
            row[width - 1 - x] = left;
        }
    }
    bitmap->box = rect_mirrored(bitmap->box);
}

void bitmap_to_bytes(const Bitmap *bitmap, size_t first, size_t count, bool as_indices,
                     uint8_t *restrict out)
{
    const Pixel *restrict pixels = bitmap->pixels + first;
    if (as_indices) {
        for (size_t i = 0; i < count; i++)
            out[i] = (uint8_t)pixels[i];
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Colour colour =
            pixels[i] == bitmap->blank ? (Colour){0} : colour_of(bitmap->palette, pixels[i]);
        memcpy(out + sizeof colour * i, &colour, sizeof colour);
    }
}

void bitmap_draw(Bitmap *bottom, const Bitmap *top, const Palette *look)
{
    const Pixel *from = top->pixels;
    for (int y = top->box.y; y < top->box.y + top->box.height; y++) {
        Pixel *to = &bottom->pixels[rect_index(bottom->box, top->box.x, y)];
        for (const Pixel *end = from + top->box.width; from < end; from++, to++) {
            if (*from == top->blank)
                continue;
            Colour colour = colour_of(look, *from);
            if (bottom->palette)
                *to = *from;
            else if (colour.a)
                *to = pixel_of(colour_over(colour, colour_of(NULL, *to)));
        }
    }
}
