/* The resources besides sprites, read through the cache. */
#pragma once

#include "infinity/format/ids.h"
#include "infinity/format/pvrz.h"

#include "creaturefs/image/picture_file.h"
#include "creaturefs/store/store.h"

/* These two log damage. After NULL the caller goes on, unless is_unreadable(error). */
Picture *load_bmp(Store *store, Name name, Error *error);
Ids *load_ids(Store *store, Name name, Error *error);

/* A page that is absent counts as damage to the BAM that needs it. */
Pvrz *load_page(Store *store, Name name, Error *error);
/* The count is -1 unless it is a sound BAM V1. Fails only if it cannot be read just now. */
bool load_cycle_count(Store *store, Name name, int *count, Error *error);
