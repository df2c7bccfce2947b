/* Finishing the journal, and what a crash left; or showing it, where that cannot be done. */
#pragma once

#include "store/source/disk.h"

/* Empties the store's journal. After a failure it stays, and `latest` goes on showing it. */
bool replay_journal(Disk *disk, Error *error);
/* For a writable store. A journal that cannot be repacked just now is no reason to fail. */
bool replay_at_start(Disk *disk, Error *error);
/* For a store that is read only: shows the saves that wait on disk, as far as they still apply. */
void replay_show(Disk *disk);
