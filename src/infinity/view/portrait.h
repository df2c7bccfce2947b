/* The step that stands for a creature in a file manager. */
#pragma once

#include "creaturefs/tree/tree.h"

#define PORTRAIT_SIDE 2 /* south-west */

extern const SequenceKind infinity_portrait;

/* The same for the outfit in a key, which gets the action and the side that were chosen. */
bool build_outfit_portrait(Tree *tree, Key *key, Purpose purpose, Sequence *sequence, Error *error);
