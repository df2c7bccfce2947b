/* One all-or-nothing write to sources and histories. Sources are opened afresh, so nothing stale is
 * ever written. */
#pragma once

#include "history.h"
#include "store/source/disk.h"

/* An object. */
typedef struct {
    Disk *disk;
    History **histories; /* the first is the one that it began in */
    size_t history_count;
    Transaction *transaction;
    struct Home *homes;
    size_t home_count;
} Repack;

Repack *repack_begin(Disk *disk, const char *history, Error *error);
bool repack_add_history(Repack *repack, const char *folder, Error *error);
/* What a place holds now; NULL if nothing. */
bool repack_read(Repack *repack, const ResourcePlace *place, Blob **content, Error *error);
/* These are for a place that was read. */
/* Whether a history's entry may be carried out there, and the source would take it. */
bool repack_allows(const Repack *repack, const ResourcePlace *place, Replacement replacement,
                   Error *error);
void repack_replace(Repack *repack, const ResourcePlace *place,
                    Replacement replacement); /* holds it */
bool repack_stage(Repack *repack, Error *error);
/* With what staging noted. Borrowed. */
const Replacement *repack_replacement(const Repack *repack, const ResourcePlace *place);
/* Writes the histories too, and opens the layers anew. */
bool repack_commit(Repack *repack, Error *error);

/* Reads a resource from a source; content that is too damaged to read counts as empty. */
bool source_read_for_history(Source *source, Name name, Blob **content, Error *error);
/* Whether a source would take a replacement. It writes nothing. */
bool source_try(Source *source, Replacement replacement, Error *error);
