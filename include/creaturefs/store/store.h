/* The sources of one game as one set of named resources, and every change to them.
 *
 * A Store is one view of those resources. store_open gives the one that the user is shown, and
 * working.h has the views that saves read and write. All views read in the same way. */
#pragma once

#include "creaturefs/base/cache.h"
#include "creaturefs/store/source.h"

/* What a game tells the store. */
typedef struct {
    const char *game;               /* stored in the history, so it never changes */
    const SourceKind *const *kinds; /* its archives, then NULL */
    /* Calls store_add for each part of one SOURCE, lowest first. `path` is absolute, and its last
     * component may be a symlink. Called again whenever something changes on disk. It may
     * pass over what is absent or damaged, but fails for what cannot be read just now. */
    bool (*add_layers)(Store *store, const char *path, Error *error);
    NameFilter is_resource;   /* which loose files count */
    NameFilter is_lower_case; /* which new loose files are spelt so; NULL for none */
    /* A resource with a patch applied (working.h), worked out from these alone. The caller names
     * the resource. NULL if the game's saves make no patches. */
    Blob *(*apply_patch)(const Blob *content, Bytes patch, Error *error);
    /* Where subfolders are searched: the one whose files win, and a name that is passed over. */
    const char *first_folder, *unsearched_folder;
} StoreRules;

typedef struct {
    const char *name, *value;
} Setting;

typedef struct {
    const char *const *sources;
    size_t source_count;
    const char *edits; /* or NULL */
    bool read_only, repack;
    bool is_rehearsal; /* forks take writes, but nothing is locked, repaired or stored */
    size_t cache_bytes;
    const Setting *settings; /* the -o options that games declare */
    size_t setting_count;
} StoreOptions;

/* A source's place among the others: a resource comes from the highest layer that has it. */
typedef struct {
    const SourceKind *kind;
    const char *path;
    NameFilter shows; /* NULL: all of an archive, or the loose files that are resources */
    /* Which resources may be created here: new ones, and changes to those of a guarded layer of
     * the same SOURCE. The highest such layer gets them. NULL for none. */
    NameFilter takes;
    bool guarded;   /* written only with -o repack */
    bool companion; /* merely found beside a SOURCE: lies below all others, and is not locked */
    Name variant;   /* the game's own, for the source to read: a language, say */
    unsigned marks; /* the game's own bits, for store_marks */
} Layer;

bool store_add(Store *store, Layer layer, Error *error);
/* Whether a loose file of this name counts. */
bool store_is_resource(const Store *store, Name name);
bool any_name(Name name); /* a NameFilter */

/* Borrows its arguments. A writable store takes the lock and finishes what a crash left; one whose
 * sources cannot be written becomes read only, with a notice. */
Store *store_open(const StoreRules *rules, const StoreOptions *options, Error *error);

Cache *store_cache(const Store *store);                          /* borrowed */
const char *store_setting(const Store *store, const char *name); /* NULL if it was not given */
bool store_is_read_only(const Store *store);
int64_t store_modified(const Store *store); /* the time of the newest file behind it */

/* Reading. While a batch lasts, the shown view gives what was there before it. */

/* 0 if there is no such resource; otherwise it changes whenever the content may have. */
uint64_t store_version(Store *store, Name name);
/* Changes whenever any version does. Views with the same generation show the same. */
uint64_t store_generation(const Store *store);
/* Sorted Names, borrowed until the next change. NULL only if they cannot be read just now. */
const Strings *store_names(Store *store, Error *error);
bool store_size(Store *store, Name name, size_t *size, Error *error);
Blob *store_read(Store *store, Name name, Error *error);
/* A resource as an object that `parse` makes, through the cache. Errors name the resource. */
typedef void *(*ResourceParser)(Name name, const Blob *content, Error *error);
void *store_parse(Store *store, Name name, ResourceParser parse, Error *error);
/* The same for what can be done without: damage is logged here. After NULL the caller goes on,
 * unless is_unreadable(error). */
void *store_parse_if_sound(Store *store, Name name, ResourceParser parse, Error *error);
/* The source that holds a resource on disk, or NULL. Borrowed until the next change. */
Source *store_source_of(Store *store, Name name);
/* At least the `size` first bytes, if it has so many. An archive inflates no more than it must. */
Blob *store_read_head(Store *store, Name name, size_t size, Error *error);
/* The marks of the layer that holds a resource on disk or, for NULL, of all layers. */
unsigned store_marks(Store *store, Name name);
/* Logs each SOURCE that has files, but no resource among them. */
void store_warn_of_barren_sources(Store *store);

/* Changing: see working.h for saves. What returns true is on disk. */

/* Whether a change to this resource has somewhere to go. */
bool store_can_save(Store *store, Name name);
bool store_in_batch(const Store *store);
/* Ends the burst and its batch: shows the batch's saves, and repacks the journal. If that fails,
 * the journal stays. A save that is set aside is no failure: see store_take_trouble. */
bool store_end_burst(Store *store, Error *error);
/* Takes back the last change or all of them, and says what it did in `report`. */
bool store_undo(Store *store, bool all, Blob *report, Error *error);

/* Keeps a user's bytes on a shelf of the history ("refused", "scratch") or, failing that, in the
 * temporary folder. Returns the file's path. */
char *store_shelve(Store *store, const char *shelf, const char *title, Bytes bytes, Error *error);

/* Other programs' changes. */

/* Becomes readable when a source may have changed; -1 if the system cannot tell us. */
int store_watch_descriptor(Store *store);
/* Empties that descriptor. Returns whether store_refresh is worth calling. */
bool store_take_events(Store *store);
/* Looks at the disk and shows what has changed. False if something cannot be read just now: all
 * stays as it was, and it is worth calling again. */
bool store_refresh(Store *store);

/* The history, without a mount. */

/* The resolved path that a history belongs to: the edits folder, else the last SOURCE. */
char *store_anchor(const StoreOptions *options, Error *error);
const char *store_anchor_of(const Store *store); /* borrowed */
/* Whether a command that names this resolved SOURCE means what the store writes. */
bool store_writes(const Store *store, const char *source);
/* Whether another process has this resolved SOURCE open for writing. */
bool store_is_locked(const char *source);
/* Whether the store shows this resolved SOURCE, and puts its changes into an edits folder. */
bool store_shields(const Store *store, const char *source);
/* False if no other process does that. */
bool store_may_be_shielded(const char *source);
/* The game whose history lies there; "" if nothing was ever saved. */
Name history_game(const char *anchor, Error *error);
bool history_print(const char *anchor, Blob *report, Error *error);
