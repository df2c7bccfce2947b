/* Telling creatures from the spells, templates, buttons and stray layers that have names like
 * theirs. Only loose files are doubted, since a game's own archives are too many to read. */
#pragma once

#include "roster.h"

bool is_loose_file(Store *store, Name file);

/* These read through the cache, which fails the roster if a file cannot be read just now. */

/* Whether all its files are sound, and have no pixel to show. */
bool body_is_blank(Store *store, const Body *body);
/* For a body that no slot speaks for: whether its names fit by accident. */
bool body_is_lookalike(const RosterBuilder *builder, const Body *body);
