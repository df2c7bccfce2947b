/* The saves of a batch that wait for their repack. A resource's first save is there whole, and each
 * later one adds only its patch. */
#pragma once

#include "fields.h"
#include "store/source/disk.h"

/* A resource that waits. An object. */
typedef struct {
    ResourcePlace place;
    Digest base; /* what its place held when it was first saved */
    const Blob *content;
    Blob *patch;  /* to be applied to that */
    size_t *ends; /* where each save's part of the patch ends */
    size_t end_count;
} Pending;

/* One save of one resource: its whole content, or else more of its patch. With neither it is a
 * removal, which never waits. */
typedef struct {
    ResourcePlace place;
    Digest base;
    const Blob *content;
    Bytes patch;
} JournalEntry;

/* An object. */
typedef struct Journal {
    Name history;
    Pending **saves;
    size_t count;
    Map *by_place;
    long long change;  /* of the history, which these complete */
    Name *files;       /* those that have these saves, or have none */
    size_t file_count; /* the last is added to, unless `size` is 0 */
    size_t size;       /* of that one */
} Journal;

Journal *journal_new(const char *history);
/* Leaves alone, with a notice, each file that has a save for a place that the command may not
 * write. */
Journal *journal_load(Disk *disk, const char *history, Error *error);
const Pending *journal_find(const Journal *journal, const ResourcePlace *place);
/* Writes the entries all or nothing. A patch needs its resource to be in the journal. */
bool journal_add(Journal *journal, const JournalEntry *entries, size_t count, Error *error);
bool journal_stage_removal(const Journal *journal, Transaction *transaction, Error *error);
