/* Taking changes back. */
#pragma once

#include "store/source/disk.h"

/* See store_undo. The journal must be empty. */
bool undo_changes(Disk *disk, bool all, Blob *report, Error *error);
