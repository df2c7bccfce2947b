/* Taking changes back, and bringing them back again. */
#pragma once

#include "creaturefs/store/changes.h"
#include "store/source/disk.h"

/* The history that a command on this SOURCE means: its own if it has one, else the store's. */
Name history_for_source(const Disk *disk, const char *source, Error *error);
/* See store_travel. The journal must be empty. */
bool undo_or_redo(Disk *disk, Journey journey, Blob *report, Error *error);
