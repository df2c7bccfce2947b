/* "Will it play?": warnings of what is sound as data, but would go wrong in the game.
 *
 * A game gives them through Game.forecast and ResourceType.forecast. `check` asks about everything.
 * After a change, only what it touched is asked about, and what was so before is left out. */
#pragma once

#include "creaturefs/tree/catalogue.h"

typedef struct Forecast Forecast;

/* For a game */

/* Says what the game will do, and the cure. The creature's or resource's name is put in front. */
void forecast_warn(Forecast *forecast, const char *format, ...) PRINTF_LIKE(2);
/* A warning is new if its text is. One that sums up several faults calls this first, with a hash
 * for each. It is then new only if one of those is, so that mending some does not repeat it. */
void forecast_cause(Forecast *forecast, uint64_t cause);
/* False for a resource that the change left alone, which a game need not open again. */
bool forecast_concerns(const Forecast *forecast, Name resource);

/* For the commands. These add to `warnings`, and fail only for what cannot be read just now. */

bool forecast_creature(Tree *tree, const Creature *creature, Strings *warnings, Error *error);
bool forecast_resource(Tree *tree, Name resource, Strings *warnings, Error *error);
/* What holds for `now` and did not for `before`, two views that differ in the `changed` Names. */
bool forecast_change(Tree *before, Tree *now, const Strings *changed, Strings *warnings,
                     Error *error);
