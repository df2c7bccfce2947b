/* The resources besides sprites, read through the cache. */
#pragma once

#include "infinity/format/cre.h"
#include "infinity/format/ids.h"
#include "infinity/format/itm.h"
#include "infinity/format/pvrz.h"
#include "infinity/format/table.h"
#include "infinity/format/tlk.h"

#include "creaturefs/image/picture_file.h"
#include "creaturefs/store/store.h"

/* These log damage. After NULL the caller goes on, unless is_unreadable(error). */
Picture *load_picture(Store *store, Name name, Error *error);
Ids *load_ids(Store *store, Name name, Error *error);
Table *load_table(Store *store, Name name, Error *error);
Cre *load_cre(Store *store, Name name, Error *error);
Itm *load_itm(Store *store, Name name, Error *error);
Tlk *load_talk_table(Store *store, Error *error);

/* A page that is absent counts as damage to the BAM that needs it. */
Pvrz *load_page(Store *store, Name name, Error *error);
/* The count is -1 unless it is a sound BAM V1. Fails only if it cannot be read just now. */
bool load_cycle_count(Store *store, Name name, int *count, Error *error);
/* Whether a PLT is something else under that name, as mods put in to make the game pass over it.
 * It reads through the cache, which fails the running build if the file cannot be read just now. */
bool is_plt_stub(Store *store, Name name);
