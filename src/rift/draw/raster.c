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

/* Neighbours work out their shared edge from the same numbers, so no pixel falls between them. */
static void draw_row(Raster *raster, const Triangle *triangle, Rect box, int y, float inverse_area)
{
    Vector a = triangle->corners[0].position, b = triangle->corners[1].position,
           c = triangle->corners[2].position;
    size_t at = rect_index(raster->bitmap->box, box.x, y);
    bool has_entered = false;
    for (int x = box.x; x < box.x + box.width; x++, at++) {
        Vector shares = {side_of(b, c, (float)x, (float)y) * inverse_area,
                         side_of(c, a, (float)x, (float)y) * inverse_area,
                         side_of(a, b, (float)x, (float)y) * inverse_area};
        if (shares.x >= 0 && shares.y >= 0 && shares.z >= 0) {
            plot(raster, at, triangle, shares);
            has_entered = true;
        } else if (has_entered) {
            return;
        }
    }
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
    for (int y = box.y; y < box.y + box.height; y++)
        draw_row(raster, &triangle, box, y, 1 / area);
    return true;
}
