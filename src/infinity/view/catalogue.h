/* The roster as the shared code's catalogue: ids, readable names and creature.ini. */
#pragma once

#include "infinity/creature/body.h"

#include "creaturefs/tree/tree.h"

bool infinity_catalogue(Tree *tree, Catalogue *catalogue, Error *error);

/* NULL, with an error, if the creature has gone or cannot be read just now. Borrowed until the next
 * change. */
const Body *tree_body(Tree *tree, const Key *key, Error *error);
/* For a body of the roster that is the catalogue's `detail`. Borrowed. */
const Creature *creature_of_body(const Catalogue *catalogue, const Body *body);
