/* Heroes of Might and Magic II and Project Ironfist. */
#pragma once

#include "creaturefs/tree/game.h"

extern const Game heroes2_game;
