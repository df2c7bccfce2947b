/* The roster as the shared code's catalogue: ids, readable names and creature.ini. */
#pragma once

#include "roster.h"

#include "creaturefs/tree/tree.h"

void infinity_catalogue(Tree *tree, Catalogue *catalogue);

/* These are borrowed until the next change. */
const Roster *tree_roster(Tree *tree);
/* NULL, with an error, if the creature has gone. */
const Body *tree_body(Tree *tree, const Key *key, Error *error);
