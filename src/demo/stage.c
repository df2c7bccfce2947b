#include "stage.h"

#include <math.h>

#define RADIANS (M_PI / 180)
#define ELEVATION (22 * RADIANS)
#define NOTHING (-1000.0F)

static const Rect area = {-90, -110, 180, 150};

struct Stage {
    const Paints *paints;
    Bitmap *bitmap;
    float *depths;
    double heading, tilt;
    bool shown, casts_shadow;
};

Point point_between(Point from, Point to, double share)
{
    return (Point){from.ahead + (to.ahead - from.ahead) * share,
                   from.up + (to.up - from.up) * share, from.left + (to.left - from.left) * share};
}

Point point_towards(Point from, double degrees, double length)
{
    return (Point){from.ahead + length * cos(degrees * RADIANS),
                   from.up + length * sin(degrees * RADIANS), from.left};
}

Stage *stage_new(const Paints *paints, double heading)
{
    Stage *stage = NEW(Stage);
    *stage = (Stage){paints,
                     object_adopt(stage, bitmap_new(area, paints->palette)),
                     object_alloc(stage, rect_area(area), sizeof(float)),
                     heading * RADIANS,
                     0,
                     true,
                     true};
    for (size_t i = 0; i < rect_area(area); i++)
        stage->depths[i] = NOTHING;
    return stage;
}

void stage_tilt(Stage *stage, double degrees)
{
    stage->tilt = degrees * RADIANS;
}

void stage_show(Stage *stage, bool shown, bool casts_shadow)
{
    stage->shown = shown;
    stage->casts_shadow = casts_shadow;
}

static void cast_shadow(Stage *stage, double x, double y, double radius)
{
    const Palette *palette = stage->paints->palette;
    if (!stage->casts_shadow || palette->swatches[palette->shadow].role != ROLE_SHADOW)
        return;
    for (int row = (int)floor(y - radius); row <= (int)ceil(y + radius); row++)
        for (int column = (int)floor(x - radius); column <= (int)ceil(x + radius); column++)
            if (rect_contains(area, column, row) &&
                hypot(column - x, 2 * (row - y)) <= radius + 0.4 &&
                stage->depths[rect_index(area, column, row)] == NOTHING)
                stage->bitmap->pixels[rect_index(area, column, row)] = palette->shadow;
}

/* Lit from above, and from the viewer's left. */
static Pixel shade(const Stage *stage, Material material, double right, double down, double near)
{
    double light = fmin(fmax(0.22 + 0.8 * (-0.42 * right - 0.62 * down + 0.66 * near), 0), 1);
    return stage->paints->ramps[material] +
           (Pixel)lround((1 - light) * (stage->paints->shades - 1));
}

void stage_ball(Stage *stage, Point centre, double radius, Material material)
{
    double ahead = centre.ahead * cos(stage->tilt) - centre.up * sin(stage->tilt);
    double up = fmax(centre.ahead * sin(stage->tilt) + centre.up * cos(stage->tilt) +
                         7 * fabs(sin(stage->tilt)),
                     radius / 2);
    double x = centre.left * cos(stage->heading) - ahead * sin(stage->heading);
    double nearness = ahead * cos(stage->heading) + centre.left * sin(stage->heading);
    double y = nearness * sin(ELEVATION) - up * cos(ELEVATION),
           depth = nearness * cos(ELEVATION) + up * sin(ELEVATION);
    cast_shadow(stage, x + 0.3 * up, nearness * sin(ELEVATION) - 0.1 * up, radius);
    for (int row = (int)floor(y - radius); row <= (int)ceil(y + radius); row++) {
        for (int column = (int)floor(x - radius); column <= (int)ceil(x + radius); column++) {
            double right = (column - x) / radius, down = (row - y) / radius,
                   inside = 1 - right * right - down * down;
            if (inside < 0 || !rect_contains(area, column, row))
                continue;
            size_t at = rect_index(area, column, row);
            float surface = (float)(depth + radius * sqrt(inside));
            if (surface <= stage->depths[at])
                continue;
            stage->depths[at] = surface;
            stage->bitmap->pixels[at] = stage->shown
                                            ? shade(stage, material, right, down, sqrt(inside))
                                            : stage->bitmap->blank;
        }
    }
}

void stage_limb(Stage *stage, Point from, double from_radius, Point to, double to_radius,
                Material material)
{
    double length = hypot(hypot(to.ahead - from.ahead, to.up - from.up), to.left - from.left);
    int steps = 1 + (int)(length / fmin(fmin(from_radius, to_radius) * 0.6, 1.2));
    for (int i = 0; i <= steps; i++) {
        double share = (double)i / steps;
        stage_ball(stage, point_between(from, to, share),
                   from_radius + (to_radius - from_radius) * share, material);
    }
}

Bitmap *stage_picture(const Stage *stage)
{
    return bitmap_crop(stage->bitmap);
}
