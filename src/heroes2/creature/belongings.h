/* What a creature has besides its ICN and FRM. The game finds these by its number and short name.
 */
#pragma once

#include "heroes2/format/creatures_xml.h"

#include "creaturefs/image/sprite.h"

#define ICON_SHEET "MONS32.ICN"
#define MAP_SHEET "MINIMON.ICN"
#define MAP_FRAMES 9 /* for each creature */

typedef enum { SOUND_MOVE, SOUND_ATTACK, SOUND_WINCE, SOUND_DIE, SOUND_SHOOT, SOUND_COUNT } Sound;

/* As in the folder `sounds`, such as "move.wav". */
const char *sound_title(Sound sound);
/* NULL for a creature with no short name. */
Name sound_file(const Species *species, Sound sound);
bool needs_sound(const Species *species, Sound sound);
/* NULL for a creature with no number. */
Name portrait_of(const Species *species);
/* The missile that a creature has if no table says otherwise. */
Name usual_missile(const char *stem);
/* Whether a sheet with so many frames for each creature has all of this one's, and not only blank
 * ones. */
bool sheet_shows(const Sprite *sheet, const Species *species, size_t each);
