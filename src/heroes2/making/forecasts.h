/* What would go wrong in the original game, in Ironfist or in fheroes2. */
#pragma once

#include "creaturefs/tree/game.h"

/* The mark of the layer that is the retail game's HEROES2.AGG. */
#define MARK_BASE_GAME 1U

bool heroes2_forecast(Tree *tree, const Creature *creature, Forecast *forecast, Error *error);
bool forecast_table(Tree *tree, Name name, Forecast *forecast, Error *error);
bool forecast_sound(Tree *tree, Name name, Forecast *forecast, Error *error);
