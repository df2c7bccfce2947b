/* Names and slot numbers that nothing in the game has yet. */
#pragma once

#include "infinity/creature/roster.h"

#include "creaturefs/tree/tree.h"

/* Refuses a name that is taken, or that the game could not load. */
bool check_new_file(Tree *tree, Name file, Error *error);
/* Refuses a prefix that the tree could not show, or that would mix two creatures' files. */
bool check_new_prefix(const Roster *roster, const Scheme *scheme, Name prefix, Error *error);
/* `stem` and one more letter, such that no resource begins so. Nor does one begin with `other` and
 * that letter, unless it is NULL. Each `seed` starts its search at a letter of its own. */
Name free_prefix(Tree *tree, const char *stem, const char *other, Name seed, Error *error);

Name slot_ini_name(unsigned number);
/* Whether the game reads the slot by this scheme. */
bool slot_fits_scheme(unsigned number, const Scheme *scheme);
/* One of the scheme's that has no INI, and no line in an IDS file or a table of slots. */
bool free_slot(Tree *tree, const Roster *roster, const Scheme *scheme, Name seed, unsigned *number,
               Error *error);
/* The first row of GemRB's table that has this number or this prefix, or NULL. Borrowed. */
const IeSlot *avatar_row(const Roster *roster, int number, Name prefix);
/* Whether the slot comes from an INI of its own, and not from a table of many. */
bool has_own_ini(const IeSlot *slot);
