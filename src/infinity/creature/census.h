/* Finding all the creatures of a game. Their schemes come from the slot INIs, else from the classic
 * games' table, else from the files alone. */
#pragma once

#include "roster.h"

/* The roster of the store as it is now. It is worked out once for each change. */
Roster *census_roster(Store *store);
