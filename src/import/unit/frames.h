/* What the units that are rows of pictures share. The first three are parts of a UnitKind. */
#pragma once

#include "unit.h"

Answer frames_compare(const Unit *unit, Tree *tree, bool *served, Error *error);
bool frames_stamp(const Unit *unit, Tree *tree, uint64_t *stamp, Error *error);
bool frames_refresh(Unit *unit, Refresh *refresh, Error *error);

/* The sequence at the unit's path. `folder` may be NULL. */
Sequence *frames_sequence(const Unit *unit, Tree *tree, Node *folder, Error *error);
/* FOUND if each picture has the very colours of its step, whatever its canvas and its encoding. */
Answer frames_look_served(const Unit *unit, Tree *tree, Error *error);
/* Refuses numbered names with one missing, which would move every later picture up. `count` is how
 * many the game has. */
bool frames_check_numbers(const Unit *unit, size_t count, Error *error);
