/* The resources besides sprites, read through the cache. Each function gives NULL for one that is
 * absent or damaged; those without an `error` log the damage. */
#pragma once

#include "infinity/format/bmp.h"
#include "infinity/format/ids.h"
#include "infinity/format/pvrz.h"

#include "creaturefs/store/store.h"

Bmp *load_bmp(Store *store, Name name);
Ids *load_ids(Store *store, Name name);
Pvrz *load_page(Store *store, Name name, Error *error);
/* -1 unless it is a BAM V1 that can be read. */
int load_cycle_count(Store *store, Name name);
