/* Finds archives whatever their letter case, separators or disc. */
#pragma once

#include "creaturefs/store/source.h"

typedef struct Locator Locator;

/* For the source of a KEY, which it borrows and makes watch every folder that it looks into. */
Locator *locator_new(Source *source, Error *error);
/* The file for a path as the KEY has it. It never leads above the game's folder. After NULL the
 * archive is missing, unless is_unreadable(error). */
char *locator_find(Locator *locator, Bytes stored_path, Error *error);
/* Likewise, the copy that the game has made in its cache. */
char *locator_find_cached(Locator *locator, Bytes stored_path, Error *error);
