/* The Infinity Engine: Baldur's Gate, Icewind Dale, Planescape: Torment and their remakes. */
#pragma once

#include "creaturefs/tree/game.h"

extern const Game infinity_game;
