/* Repacking saves, and recording them in the history as a change. */
#pragma once

#include "journal.h"

/* As a new change, all or nothing, which later saves of the journal complete. */
bool record_saves(Disk *disk, const JournalEntry *saves, size_t count, const char *title,
                  Error *error);
/* Empties a journal into its change. A save that can never be stored is kept on a shelf, and noted
 * as trouble. After a failure, which may pass, the journal is as it was. */
bool record_journal(Disk *disk, const Journal *journal, Error *error);
