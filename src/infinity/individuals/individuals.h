/* The folder _cre: the individuals of a game, as the player sees them. All of it is read only. */
#pragma once

#include "creaturefs/tree/tree.h"

#define INDIVIDUALS_FOLDER "_cre"

/* ABSENT in a game that has no CRE. */
Answer find_individuals_folder(Tree *tree, Node *found, Error *error);
