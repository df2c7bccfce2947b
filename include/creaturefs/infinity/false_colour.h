/* False colour: ranges of a palette that the game fills with each individual's own colours. The
 * files hold garish stand-ins there. */
#pragma once

#include "creaturefs/image/palette.h"

typedef enum {
    RANGE_METAL,
    RANGE_MINOR_CLOTH,
    RANGE_MAJOR_CLOTH,
    RANGE_SKIN,
    RANGE_LEATHER,
    RANGE_ARMOUR,
    RANGE_HAIR,
    RANGE_COUNT,
} Range;

/* An individual's colours: for each range, a row of the game's colour table. */
typedef struct {
    uint16_t rows[RANGE_COUNT];
} Dye;

#define RANGES_START 4
#define RANGE_SHADES 12 /* from light to dark */

/* A range's stand-in hue with its channels at two levels: those that make the hue, and the rest. */
Colour stand_in_colour(Range range, int strong, int weak);
/* Fills the ranges and their blends in 256 colours. */
void paint_stand_ins(Colour *colours);
bool has_stand_ins(const Colour *colours);

/* Works out the blends from the ranges. */
void blend_ranges(Colour *colours);
/* The range or blend of an index, counted from 1; 0 for none. */
uint8_t range_of_index(size_t index);
