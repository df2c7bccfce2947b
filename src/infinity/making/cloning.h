/* Copying all that a creature uses, byte for byte, under names of its own. */
#pragma once

#include "blueprint.h"

#include "creaturefs/tree/save.h"

/* Copies the files of the blueprint's `like`, and gives the blueprint the settings that name them.
 */
bool clone_files(Tree *tree, Blueprint *blueprint, const Recipe *recipe, Save *save, Error *error);
