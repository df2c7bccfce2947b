#include "creaturefs/image/picture.h"

#include "creaturefs/base/limits.h"

/* The largest canvas that frames can need, with room for the offsets of cels. */
#define LONGEST_SIDE (4 * LIMIT_FRAME_DISTANCE)

bool picture_check_size(uint64_t width, uint64_t height, Error *error)
{
    if (width > LONGEST_SIDE || height > LONGEST_SIDE ||
        width * height * sizeof(Colour) > LIMIT_RESOURCE)
        return FAIL(error, EFBIG, "%llu by %llu pixels is larger than any frame or sheet can be",
                    (unsigned long long)width, (unsigned long long)height);
    return true;
}

Picture *picture_new(uint32_t width, uint32_t height, bool is_indexed, Error *error)
{
    if (!picture_check_size(width, height, error))
        return NULL;
    Picture *picture = NEW(Picture);
    picture->box = (Rect){-(int)(width / 2), -(int)(height / 2), (int)width, (int)height};
    picture->colours = object_alloc(picture, rect_area(picture->box), sizeof(Colour));
    if (is_indexed)
        picture->indices = object_alloc(picture, rect_area(picture->box), 1);
    return picture;
}

static bool is_blank(const Picture *picture, size_t at)
{
    return !picture->colours[at].a && !(picture->indices && picture->indices[at]);
}

/* It has no early exit, so that the compiler can take many pixels at once. */
static bool is_blank_run(const Picture *picture, size_t first, size_t count)
{
    uint8_t marks = 0;
    for (size_t at = first; at < first + count; at++)
        marks |= picture->colours[at].a;
    for (size_t at = first; picture->indices && at < first + count; at++)
        marks |= picture->indices[at];
    return !marks;
}

Rect picture_bounds(const Picture *picture)
{
    Rect box = picture->box, bounds = {0};
    for (int y = box.y; y < box.y + box.height; y++) {
        size_t row = rect_index(box, box.x, y), first = 0, end = (size_t)box.width;
        if (is_blank_run(picture, row, end))
            continue;
        while (first < end && is_blank(picture, row + first))
            first++;
        while (first < end && is_blank(picture, row + end - 1))
            end--;
        bounds = rect_union(bounds, (Rect){box.x + (int)first, y, (int)(end - first), 1});
    }
    return bounds;
}

static Pixel visible_pixel(const Picture *picture, int x, int y)
{
    if (!rect_contains(picture->box, x, y))
        return 0;
    Colour colour = picture->colours[rect_index(picture->box, x, y)];
    return colour.a ? pixel_of(colour) : 0;
}

static bool shows_all_of(const Picture *picture, const Picture *part)
{
    for (int y = part->box.y; y < part->box.y + part->box.height; y++)
        for (int x = part->box.x; x < part->box.x + part->box.width; x++)
            if (visible_pixel(picture, x, y) != visible_pixel(part, x, y))
                return false;
    return true;
}

bool pictures_look_alike(const Picture *a, const Picture *b)
{
    return shows_all_of(a, b) && shows_all_of(b, a);
}
