/* Which files a SOURCE stands for, and in what order. */
#pragma once

#include "creaturefs/tree/game.h"

extern const ResourceType infinity_types[];

Claim infinity_claim(const char *path);
bool infinity_stack(Store *store, const char *path, Error *error);
