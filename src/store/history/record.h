/* Repacking saves, and recording them in the history as a change. */
#pragma once

#include "journal.h"
#include "store/source/disk.h"

/* As a new change, all or nothing, which later saves of the journal complete. */
bool record_saves(Disk *disk, Pending *const *saves, size_t count, const char *title, Error *error);
/* Empties the journal into its change. A save whose place another program has changed is set aside,
 * and named in `conflict`. */
bool record_journal(Disk *disk, Error *conflict, Error *error);
