/* Writing the slot INIs of a new creature. */
#pragma once

#include "blueprint.h"

#include "creaturefs/tree/save.h"

/* With the blueprint's settings. The rest is as in the INI of `like`, else what is usual. */
bool write_slot_inis(Tree *tree, const Blueprint *blueprint, Save *save, Error *error);
