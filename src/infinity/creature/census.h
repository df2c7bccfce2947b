/* Finding all the creatures of a game. Their schemes come from the slot INIs, else from GemRB's
 * table or the classic games', else from the files alone. */
#pragma once

#include "roster.h"

/* The roster of the store as it is now, which is worked out once for each change. NULL only if
 * something cannot be read just now. */
Roster *census_roster(Store *store, Error *error);
