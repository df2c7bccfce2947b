/* What would go wrong in the game: see tree/forecast.h. */
#pragma once

#include "creaturefs/tree/tree.h"

bool infinity_forecast(Tree *tree, const Creature *creature, Forecast *forecast, Error *error);
bool infinity_forecast_bam(Tree *tree, Name name, Forecast *forecast, Error *error);
