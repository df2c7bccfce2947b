#include "raster.h"

#include "tint.h"

/* How many pixels may be tried: for each of the picture, and again for each triangle. */
#define TRIES_PER_PIXEL 200
#define TRIES_PER_TRIANGLE 32
#define AMBIENT 0.28F
#define KEY_LIGHT 0.55F
#define HEAD_LIGHT 0.25F
/* Textures have shadows painted in, so they get less of ours. */
#define LEAST_TEXTURE_LIGHT 0.45F
#define SHORTEST_NORMAL 1e-12F

/* From above, and to the left of the viewer. */
static const Vector to_key_light = {-0.48F, -0.64F, 0.6F};

struct Raster {
    Bitmap *bitmap;
    float *depths;
    size_t tries_left;
};

Raster *raster_new(Bitmap *bitmap)
{
    Raster *raster = NEW(Raster);
    raster->bitmap = bitmap;
    raster->depths = object_alloc(raster, rect_area(bitmap->box), sizeof(float));
    raster->tries_left = TRIES_PER_PIXEL * rect_area(bitmap->box);
    return raster;
}

static int within(float value, int least, int most)
{
    return value >= (float)most ? most : value > (float)least ? (int)value : least;
}

Rect raster_box(Vector least, Vector most, Rect limit)
{
    int right = limit.x + limit.width, bottom = limit.y + limit.height;
    int x = within(ceilf(least.x), limit.x, right), y = within(ceilf(least.y), limit.y, bottom);
    Rect box = {x, y, within(floorf(most.x) + 1, x, right) - x,
                within(floorf(most.y) + 1, y, bottom) - y};
    return rect_is_empty(box) ? (Rect){0} : box;
}

/* Twice the signed area of the triangle from a to b to a point. */
static float side_of(Vector a, Vector b, float x, float y)
{
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

static float light_on(Vector normal)
{
    float length = vector_length(normal);
    if (!is_usable(length) || length < SHORTEST_NORMAL)
        return AMBIENT;
    float key = vector_dot(normal, to_key_light) * (normal.z < 0 ? -1.0F : 1.0F);
    return AMBIENT + (KEY_LIGHT * MAX(key, 0) + HEAD_LIGHT * fabsf(normal.z)) / length;
}

typedef struct {
    const RasterVertex *corners;
    const Paint *paint;
    const Texels *level;   /* NULL without a texture */
    Vector depths, us, vs; /* of the three corners */
} Triangle;

static Triangle triangle_of(const RasterVertex corners[3], const Paint *paint, float area)
{
    const RasterVertex *a = &corners[0], *b = &corners[1], *c = &corners[2];
    Triangle triangle = {corners,
                         paint,
                         NULL,
                         {a->position.z, b->position.z, c->position.z},
                         {a->u, b->u, c->u},
                         {a->v, b->v, c->v}};
    if (paint->texture) {
        float covered = side_of((Vector){a->u, a->v, 0}, (Vector){b->u, b->v, 0}, c->u, c->v);
        triangle.level = paint_level(paint, fabsf(covered / area));
    }
    return triangle;
}

static void plot(Raster *raster, size_t at, const Triangle *triangle, Vector shares)
{
    Bitmap *bitmap = raster->bitmap;
    const Paint *paint = triangle->paint;
    float depth = vector_dot(shares, triangle->depths);
    if (bitmap->pixels[at] != bitmap->blank && depth <= raster->depths[at])
        return;
    Pixel colour = pixel_of(paint->colour);
    if (triangle->level) {
        colour = paint_sample(paint, triangle->level, vector_dot(shares, triangle->us),
                              vector_dot(shares, triangle->vs));
        if (colour_of(NULL, colour).a < paint->least_alpha)
            return;
    }
    Vector normal = vector_add((Vector){0}, triangle->corners[0].normal, shares.x);
    normal = vector_add(normal, triangle->corners[1].normal, shares.y);
    normal = vector_add(normal, triangle->corners[2].normal, shares.z);
    float light = light_on(normal);
    if (triangle->level)
        light = LEAST_TEXTURE_LIGHT + (light - AMBIENT);
    raster->depths[at] = depth;
    bitmap->pixels[at] =
        bitmap->palette ? tint_pixel(paint->mesh, light) : paint_lit(colour, light);
}

/* A triangle's corners from top to bottom, and how fast x changes along each edge. An edge is
 * always followed downwards, so two neighbours agree on it and no pixel falls between them. */
typedef struct {
    Vector top, middle, bottom;
    float long_slope, upper_slope, lower_slope;
} Outline;

static void put_in_order(Vector *upper, Vector *lower)
{
    Vector first = *upper;
    if (first.y > lower->y) {
        *upper = *lower;
        *lower = first;
    }
}

static float slope_of(Vector upper, Vector lower)
{
    return lower.y > upper.y ? (lower.x - upper.x) / (lower.y - upper.y) : 0;
}

static Outline outline_of(Vector a, Vector b, Vector c)
{
    put_in_order(&a, &b);
    put_in_order(&b, &c);
    put_in_order(&a, &b);
    return (Outline){a, b, c, slope_of(a, c), slope_of(a, b), slope_of(b, c)};
}

static void draw_rows(Raster *raster, const Triangle *triangle, Rect box, float area)
{
    Vector a = triangle->corners[0].position, b = triangle->corners[1].position,
           c = triangle->corners[2].position;
    Outline outline = outline_of(a, b, c);
    float inverse = 1 / area;
    Vector step = {(b.y - c.y) * inverse, (c.y - a.y) * inverse, (a.y - b.y) * inverse};
    for (int row = box.y, right = box.x + box.width; row < box.y + box.height; row++) {
        float y = (float)row, one = outline.top.x + (y - outline.top.y) * outline.long_slope;
        float other = y < outline.middle.y
                          ? outline.top.x + (y - outline.top.y) * outline.upper_slope
                          : outline.middle.x + (y - outline.middle.y) * outline.lower_slope;
        int first = within(ceilf(MIN(one, other)), box.x, right);
        int end = within(floorf(MAX(one, other)) + 1, first, right);
        float x = (float)first;
        Vector shares = {side_of(b, c, x, y) * inverse, side_of(c, a, x, y) * inverse,
                         side_of(a, b, x, y) * inverse};
        size_t at = rect_index(raster->bitmap->box, first, row);
        for (int column = first; column < end; column++, shares = vector_add(shares, step, 1))
            plot(raster, at++, triangle, shares);
    }
}

bool raster_faces_viewer(Vector a, Vector b, Vector c)
{
    return side_of(a, b, c.x, c.y) < 0;
}

bool raster_draw(Raster *raster, const RasterVertex corners[3], const Paint *paint, Error *error)
{
    Vector a = corners[0].position, b = corners[1].position, c = corners[2].position;
    float area = side_of(a, b, c.x, c.y);
    if (area == 0 || !is_usable(area))
        return true;
    Rect box = raster_box(vector_least(a, vector_least(b, c)), vector_most(a, vector_most(b, c)),
                          raster->bitmap->box);
    raster->tries_left += TRIES_PER_TRIANGLE;
    if (rect_area(box) > raster->tries_left)
        return FAIL(error, EFBIG, "its triangles cover the picture too many times to be drawn");
    if (rect_is_empty(box))
        return true;
    raster->tries_left -= rect_area(box);
    Triangle triangle = triangle_of(corners, paint, area);
    draw_rows(raster, &triangle, box, area);
    return true;
}
