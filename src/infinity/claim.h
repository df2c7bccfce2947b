/* How sure we are that a SOURCE belongs to the Infinity Engine. */
#pragma once

#include "creaturefs/tree/game.h"

Claim infinity_claim(const char *path);
