/* The kinds of resource that are shown, how each is checked, and which names the game can load. */
#pragma once

#include "creaturefs/tree/game.h"

extern const ResourceType infinity_types[];

bool infinity_is_resource(Name name);
bool infinity_check_name(Name name, Error *error);
