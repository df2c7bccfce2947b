/* What the files of the store share. */
#pragma once

#include "creaturefs/base/map.h"
#include "creaturefs/store/store.h"
#include "history.h"

typedef struct Watch {
    Name path;
    FileFacts facts;
    uint64_t lineage;
} Watch;

typedef struct {
    Layer layer;
    Source *source;
    size_t group; /* which SOURCE it is part of */
} Level;

/* An object. The highest level comes first. */
typedef struct {
    Level *levels;
    size_t count;
    size_t group;   /* the one being added */
    Strings *names; /* made when first needed */
} Stack;

/* A save that is in the journal and not yet repacked. An object. */
typedef struct {
    Place place;
    Digest base; /* what its place held when it was saved */
    const Blob *content;
    long long file; /* of the journal */
} Pending;

/* An object. */
typedef struct {
    Pending **saves; /* the newest of each resource */
    size_t count;
    long long change; /* of the history, which these complete */
    long long last_file;
} Journal;

struct Store {
    const StoreRules *rules;
    const StoreOptions *options;
    Cache *cache;
    Name *sources; /* absolute */
    size_t source_count;
    Name edits, anchor, history;
    bool read_only;

    Stack *stack, *building;
    uint64_t generation;
    Map *revisions; /* name to the number of our own changes */
    Map *lineages;  /* path to Lineage */
    Map *locks;     /* folder to Lock */
    int events;     /* inotify, once it is asked for */

    Journal *journal;
    Map *frozen; /* name to Frozen, while a batch lasts; else NULL */
};

/* What a resource showed before the running batch. */
typedef struct {
    const Blob *content;
    uint64_t version;
} Frozen;

/* stack.c */
Source *source_open(Store *store, const SourceKind *kind, Name path, NameFilter shows,
                    Error *error);
bool stack_rebuild(Store *store, Error *error);
const Level *stack_find(const Store *store, Name name, uint64_t *origin);
/* Where a change to a resource goes. */
const Level *stack_route(const Store *store, Name name, Error *error);
bool level_is_writable(const Store *store, const Level *level);

/* store.c: notes that we changed a resource. */
void store_revise(Store *store, Name name);

/* watch.c */
Watch watch_path(Source *source, const char *path);
/* The first watched file that has changed since, or NULL. Folders count only `with_folders`. */
Name source_changed_file(const Source *source, bool with_folders);
/* Notes that a change to this file was ours. */
void watch_claim(Store *store, const char *path);
void watch_listen(Store *store);

/* lock.c */
bool lock_folder(Store *store, const char *folder, Error *error);
bool lock_source(Store *store, const char *path, Error *error);

/* journal.c */
Journal *journal_load(const char *history, Error *error);
const Pending *journal_find(const Journal *journal, Name name);
/* Writes the saves as one file. On success the journal holds them. */
bool journal_add(Journal *journal, const char *history, Pending *const *saves, size_t count,
                 Error *error);
bool journal_stage_removal(const char *history, Transaction *transaction, Error *error);
Pending *pending_new(Place place, Digest base, const Blob *content);

/* repack.c: one all-or-nothing write to sources and history. Sources are opened afresh, so nothing
 * stale is ever written. */
typedef struct {
    Store *store;
    History *history;
    Transaction *transaction;
    struct Home *homes;
    size_t home_count;
    size_t mishaps; /* file_mishaps when it began */
} Repack;

Repack *repack_begin(Store *store, Error *error);
/* What a place holds now; NULL if nothing. */
bool repack_read(Repack *repack, const Place *place, Blob **content, Error *error);
/* For a place that was read. Holds the content. */
void repack_replace(Repack *repack, const Place *place, Replacement replacement);
bool repack_stage(Repack *repack, Error *error);
/* What staging noted for a place. */
uint64_t repack_note(const Repack *repack, const Place *place);
/* Writes the history too, and makes the store follow. */
bool repack_commit(Repack *repack, Error *error);
/* Reads a resource from a source; content that is too damaged to read counts as empty. */
bool source_read_for_history(Source *source, Name name, Blob **content, Error *error);
