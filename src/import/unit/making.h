/* Asking a game to make a creature, or to add animations to one. */
#pragma once

#include "unit.h"

/* Gives the game these units of the creature's body, and makes the creature if the game lacks it.
 * Each that the game takes, or that has no place in it, is done afterwards. */
void making_give(const Description *description, const Units *units, Attempt *attempt);

/* Where the creature could be given animations. */
Places *making_places(Tree *tree, const Description *description, Error *error);
const Place *places_find(const Places *places, Name action, Name orientation);

/* The creature with this id or folder name, borrowed. Its absence is told with the nearest name. */
const Creature *creature_named(Tree *tree, const char *name, Error *error);
