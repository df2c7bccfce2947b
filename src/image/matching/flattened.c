#include "flattened.h"

#include "creaturefs/image/nearest.h"

#include <math.h>

/* Squared: editors round a blend in their own ways. */
#define BLEND_TOLERANCE (3 * 3 * 3)

bool picture_is_solid(const Picture *picture)
{
    for (size_t at = 0, area = rect_area(picture->box); at < area; at++)
        if (picture->colours[at].a != 255)
            return false;
    return !rect_is_empty(picture->box);
}

static double mix(double top, double ground, uint8_t alpha)
{
    return (top * alpha + ground * (255 - alpha)) / 255;
}

static uint8_t blend_levels(uint8_t top, uint8_t ground, uint8_t alpha)
{
    return (uint8_t)lround(mix(top, ground, alpha));
}

static double light_of(uint8_t level)
{
    double value = level / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* As GIMP blends: amounts of light, and not their sRGB levels. */
static uint8_t blend_light(uint8_t top, uint8_t ground, uint8_t alpha)
{
    double light = mix(light_of(top), light_of(ground), alpha);
    double value = light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return (uint8_t)lround(255 * value);
}

static bool is_blend(Colour colour, Colour top, Colour ground,
                     uint8_t (*blend)(uint8_t top, uint8_t ground, uint8_t alpha))
{
    Colour blended = {blend(top.r, ground.r, top.a), blend(top.g, ground.g, top.a),
                      blend(top.b, ground.b, top.a), 255};
    return colour_distance(colour, blended) <= BLEND_TOLERANCE;
}

Colour unflatten(Colour colour, Colour ground, Colour old)
{
    /* Dropping the alpha channel bares the colour that an invisible entry is served in. */
    if (!old.a)
        return same_rgb(colour, ground) || same_rgb(colour, old) ? old : colour;
    if (old.a < 255 &&
        (is_blend(colour, old, ground, blend_levels) || is_blend(colour, old, ground, blend_light)))
        return old;
    return colour;
}
