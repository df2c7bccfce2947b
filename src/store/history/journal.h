/* The saves of a batch that wait for their repack: a file for each, with whole resources. */
#pragma once

#include "fields.h"

#include "creaturefs/base/transaction.h"

/* A save that is not yet repacked. An object. */
typedef struct {
    Place place;
    Digest base; /* what its place held when it was saved */
    const Blob *content;
    long long file; /* of the journal */
} Pending;

/* An object. */
typedef struct Journal {
    Pending **saves; /* the newest of each resource */
    size_t count;
    long long change; /* of the history, which these complete */
    long long last_file;
} Journal;

Pending *pending_new(Place place, Digest base, const Blob *content);

Journal *journal_load(const char *history, Error *error);
const Pending *journal_find(const Journal *journal, Name name);
/* Writes the saves as one file. On success the journal holds them. */
bool journal_add(Journal *journal, const char *history, Pending *const *saves, size_t count,
                 Error *error);
bool journal_stage_removal(const char *history, Transaction *transaction, Error *error);
