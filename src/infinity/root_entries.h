/* What the game adds to the top of the tree: _cre, and the slots' numbers as unlisted links. */
#pragma once

#include "creaturefs/tree/tree.h"

bool infinity_list_root(Tree *tree, Listing *listing, Error *error);
Answer infinity_lookup_root(Tree *tree, const char *name, Node *found, Error *error);
