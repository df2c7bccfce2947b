/* What the game adds to a creature's folder: weapons, their actions, and slot INIs. */
#pragma once

#include "creaturefs/tree/tree.h"

bool infinity_list(Tree *tree, const Key *key, Listing *listing, Error *error);
/* Outfits of several layers. */
Answer infinity_lookup(Tree *tree, const Key *key, const char *name, Node *found, Error *error);
Answer infinity_find_animation(Tree *tree, Name creature, const char *action,
                               const char *orientation, Node *folder, Error *error);
