#include "creaturefs/infinity/false_colour.h"

#include <stdlib.h>

#define BLENDS_START (RANGES_START + RANGE_COUNT * RANGE_SHADES)
#define BLEND_SHADES 8
#define FIRST_BLENDED_SHADE 2

/* Where the stand-ins are saturated, and how far real files stray from the pure hues. */
#define FIRST_TELLING_SHADE 5
#define LAST_TELLING_SHADE 9
#define TOLERANCE 24

static const struct {
    bool r, g, b;
} hues[RANGE_COUNT] = {
    [RANGE_METAL] = {1, 1, 1}, [RANGE_MINOR_CLOTH] = {0, 1, 1}, [RANGE_MAJOR_CLOTH] = {1, 0, 1},
    [RANGE_SKIN] = {1, 1, 0},  [RANGE_LEATHER] = {1, 0, 0},     [RANGE_ARMOUR] = {0, 0, 1},
    [RANGE_HAIR] = {0, 1, 0},
};

static size_t index_of(Range range, int shade)
{
    return RANGES_START + range * RANGE_SHADES + (size_t)shade;
}

Colour stand_in_colour(Range range, int strong, int weak)
{
    return (Colour){(uint8_t)(hues[range].r ? strong : weak),
                    (uint8_t)(hues[range].g ? strong : weak),
                    (uint8_t)(hues[range].b ? strong : weak), 255};
}

void paint_stand_ins(Colour *colours)
{
    for (Range range = 0; range < RANGE_COUNT; range++)
        for (int shade = 0; shade < RANGE_SHADES; shade++)
            colours[index_of(range, shade)] =
                stand_in_colour(range, 255 - 17 * shade, MAX(0, 200 - 45 * shade));
    blend_ranges(colours);
}

static bool has_hue(Colour colour, Range range)
{
    int strong = MAX(colour.r, MAX(colour.g, colour.b));
    Colour pure = stand_in_colour(range, strong, 0);
    return strong > 2 * TOLERANCE && abs(colour.r - pure.r) <= TOLERANCE &&
           abs(colour.g - pure.g) <= TOLERANCE && abs(colour.b - pure.b) <= TOLERANCE;
}

bool has_stand_ins(const Colour *colours)
{
    const Colour green = {0, 255, 0, 0}, black = {0};
    int right = 0, wrong = 0;
    for (Range range = RANGE_METAL + 1; range < RANGE_COUNT; range++) {
        for (int shade = FIRST_TELLING_SHADE; shade <= LAST_TELLING_SHADE; shade++) {
            Colour colour = colours[index_of(range, shade)];
            /* Tools leave these two in entries that no pixel uses. */
            if (!same_rgb(colour, green) && !same_rgb(colour, black))
                ++*(has_hue(colour, range) ? &right : &wrong);
        }
    }
    return right >= 8 && wrong <= right / 4;
}

static Colour halfway(Colour a, Colour b)
{
    return (Colour){(uint8_t)((a.r + b.r) / 2), (uint8_t)((a.g + b.g) / 2),
                    (uint8_t)((a.b + b.b) / 2), 255};
}

void blend_ranges(Colour *colours)
{
    Colour *blend = colours + BLENDS_START;
    for (Range first = 0; first < RANGE_COUNT; first++)
        for (Range second = first + 1; second < RANGE_COUNT; second++)
            for (int i = FIRST_BLENDED_SHADE; i < FIRST_BLENDED_SHADE + BLEND_SHADES; i++)
                *blend++ = halfway(colours[index_of(first, i)], colours[index_of(second, i)]);
}

uint8_t range_of_index(size_t index)
{
    if (index >= BLENDS_START)
        return (uint8_t)(1 + RANGE_COUNT + (index - BLENDS_START) / BLEND_SHADES);
    return index < RANGES_START ? 0 : (uint8_t)(1 + (index - RANGES_START) / RANGE_SHADES);
}
