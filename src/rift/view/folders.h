/* The folders below a creature: weapons, and in them actions. */
#pragma once

#include "creaturefs/tree/game.h"

bool rift_list(Tree *tree, const Key *key, Listing *listing, Error *error);
/* Finds `<creature>@<model>`, and either of the two with one `+<part>` or several. */
Answer rift_lookup_root(Tree *tree, const char *name, Node *found, Error *error);
