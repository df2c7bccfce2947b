/* The kinds of unit. */
#pragma once

#include "unit.h"

/* file.c */
extern const UnitKind file_unit;   /* saved as the mount would save it */
extern const UnitKind format_unit; /* read by the game's SourceFormat */

/* list.c: a strip as a sequence's new list of pictures. */
extern const UnitKind list_unit;
/* Saves folders of one creature together, or one part of a file. Sets `changed` in each. */
void lists_save(const Units *units, Attempt *attempt);

/* sprite.c: a strip as the frames of a sprite file. */
extern const UnitKind sprite_unit;
/* The same for an animation whose number and order of steps are fixed, such as a paper doll. */
extern const UnitKind repaint_unit;
/* Makes the sprite file of the unit's folder, if the game lacks it. */
void sprite_start(const Unit *unit, Attempt *attempt);
/* Drops the frames past the strip's end. */
void sprite_shorten(Unit *unit, Attempt *attempt);

/* making.c: a strip that the game takes through its Maker. */
extern const UnitKind making_unit;
