/* RIFT, and the Gamebryo files that it is built on. */
#pragma once

#include "creaturefs/tree/game.h"

extern const Game rift_game;
