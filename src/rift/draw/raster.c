#include "raster.h"

#include "tint.h"

/* How many pixels may be tried: for each of the picture, and again for each triangle. */
#define TRIES_PER_PIXEL 200
#define TRIES_PER_TRIANGLE 32
#define AMBIENT 0.28F
#define KEY_LIGHT 0.55F
#define HEAD_LIGHT 0.25F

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
    if (!vector_normalise(&normal))
        return AMBIENT;
    float facing = normal.z < 0 ? -1 : 1;
    return AMBIENT + KEY_LIGHT * fmaxf(0, facing * vector_dot(normal, to_key_light)) +
           HEAD_LIGHT * facing * normal.z;
}

static void plot(Raster *raster, size_t at, const RasterVertex corners[3], Vector shares,
                 size_t mesh)
{
    Bitmap *bitmap = raster->bitmap;
    float depth = vector_dot(
        shares, (Vector){corners[0].position.z, corners[1].position.z, corners[2].position.z});
    if (bitmap->pixels[at] != bitmap->blank && depth <= raster->depths[at])
        return;
    Vector normal = vector_add((Vector){0}, corners[0].normal, shares.x);
    normal = vector_add(normal, corners[1].normal, shares.y);
    normal = vector_add(normal, corners[2].normal, shares.z);
    raster->depths[at] = depth;
    bitmap->pixels[at] = tint_pixel(mesh, light_on(normal));
}

bool raster_draw(Raster *raster, const RasterVertex corners[3], size_t mesh, Error *error)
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
    raster->tries_left -= rect_area(box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Vector shares = {side_of(b, c, (float)x, (float)y) / area,
                             side_of(c, a, (float)x, (float)y) / area,
                             side_of(a, b, (float)x, (float)y) / area};
            if (shares.x >= 0 && shares.y >= 0 && shares.z >= 0)
                plot(raster, rect_index(raster->bitmap->box, x, y), corners, shares, mesh);
        }
    }
    return true;
}
