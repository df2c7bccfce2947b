/* One all-or-nothing write to sources and history. Sources are opened afresh, so nothing stale is
 * ever written. */
#pragma once

#include "history.h"
#include "store/source/disk.h"

/* An object. */
typedef struct {
    Disk *disk;
    History *history;
    Transaction *transaction;
    struct Home *homes;
    size_t home_count;
} Repack;

Repack *repack_begin(Disk *disk, Error *error);
/* What a place holds now; NULL if nothing. */
bool repack_read(Repack *repack, const Place *place, Blob **content, Error *error);
/* For a place that was read. Holds the content. */
void repack_replace(Repack *repack, const Place *place, Replacement replacement);
bool repack_stage(Repack *repack, Error *error);
/* What staging noted for a place. */
uint64_t repack_note(const Repack *repack, const Place *place);
/* Writes the history too, and opens the layers anew. */
bool repack_commit(Repack *repack, Error *error);

/* Reads a resource from a source; content that is too damaged to read counts as empty. */
bool source_read_for_history(Source *source, Name name, Blob **content, Error *error);
