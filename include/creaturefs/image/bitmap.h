/* Pixels placed around a creature's ground point, which is (0, 0). Down is positive. */
#pragma once

#include "creaturefs/image/palette.h"

typedef struct {
    int x, y, width, height;
} Rect;

static inline bool rect_is_empty(Rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}

static inline size_t rect_area(Rect rect)
{
    return rect_is_empty(rect) ? 0 : (size_t)rect.width * (size_t)rect.height;
}

static inline bool rect_contains(Rect rect, int x, int y)
{
    return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

/* Where a place inside the rectangle lies in an array of its rows. */
static inline size_t rect_index(Rect rect, int x, int y)
{
    return (size_t)(y - rect.y) * (size_t)rect.width + (size_t)(x - rect.x);
}

/* Empty rectangles do not count. */
Rect rect_union(Rect a, Rect b);
/* Column x goes to -1 - x, as in the engines: a plain flip of a canvas. */
Rect rect_mirrored(Rect rect);
/* Holds a frame to the limits on its sides and its distance. Empty ones pass. */
bool rect_check(Rect rect, Error *error);

/* An object. */
typedef struct {
    Rect box;
    const Palette *palette; /* NULL for true colour */
    Pixel blank;            /* the transparent value */
    Pixel *pixels;          /* row by row from the top */
} Bitmap;

/* All transparent. */
Bitmap *bitmap_new(Rect box, const Palette *palette);
/* The same pixels in another box: cut off, or padded with transparency. */
Bitmap *bitmap_reframe(const Bitmap *bitmap, Rect box);
/* The smallest box around all that is not the transparent value. */
Rect bitmap_bounds(const Bitmap *bitmap);
/* The same around all that can be seen. */
Rect bitmap_visible_bounds(const Bitmap *bitmap);
Bitmap *bitmap_crop(const Bitmap *bitmap);
/* Whether the same values lie at the same places, whatever the boxes. */
bool bitmap_equal(const Bitmap *a, const Bitmap *b);
void bitmap_mirror(Bitmap *bitmap);
/* Draws `top`, which must lie within `bottom`. Onto true colour it is blended, in the colours of
 * `look`; otherwise its values are copied. */
void bitmap_draw(Bitmap *bottom, const Bitmap *top, const Palette *look);
/* Some of its pixels as a picture file has them: an index, or red, green, blue and alpha. */
void bitmap_to_bytes(const Bitmap *bitmap, size_t first, size_t count, bool as_indices,
                     uint8_t *restrict out);

/* Transparent outside the box. */
static inline Pixel bitmap_at(const Bitmap *bitmap, int x, int y)
{
    return rect_contains(bitmap->box, x, y) ? bitmap->pixels[rect_index(bitmap->box, x, y)]
                                            : bitmap->blank;
}
