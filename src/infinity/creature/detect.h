/* Telling a creature's scheme from its files alone. */
#pragma once

#include "roster.h"

/* Adds and equips the creatures that the names and cycle counts of unexplained files show. Fails
 * only if a file cannot be read just now. */
bool detect_creatures(RosterBuilder *builder, Error *error);
