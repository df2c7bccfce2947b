/* Working copies: a change is written into a view of its own, and stored in one step.
 *
 * Saves that follow each other with no pause are a burst. The pictures in a row among them are a
 * batch: one change, of which only the first save is repacked at once. */
#pragma once

#include "creaturefs/store/store.h"

/* An immutable object: what a view has in place of a source's resource. */
typedef struct {
    Name name;
    uint64_t version;
    const Blob *content; /* NULL if the view has no such resource */
    uint64_t content_version;
    /* Edits that are applied only when somebody reads the resource: the first `patch_size` bytes.
     */
    Blob *patch;
    size_t patch_size;
} WorkingCopy;

/* These two views are borrowed, and only read. */

/* With the saves of the running batch. */
Store *store_latest(Store *store);
/* What was shown before the running burst; NULL if there is none. A hold on it may be kept, to tell
 * one burst from the next. */
Store *store_before_burst(Store *store);

/* A view that takes writes. Dropping it forgets them. It starts as store_latest or, if `store` is a
 * fork itself, as that is now. */
Store *store_fork(Store *store);
/* Holds the content; NULL removes the resource. What the fork has already changes nothing. */
bool store_put(Store *fork, Name name, const Blob *content, Error *error);
/* Adds to the patch of a resource that exists. See StoreRules.apply_patch. */
bool store_patch(Store *fork, Name name, Bytes patch, Error *error);
/* Applies that patch now. */
bool store_apply_patch(Store *fork, Name name, Error *error);
/* NULL where the view shows a source's own content. Borrowed until the next write. */
const WorkingCopy *store_copy_of(const Store *store, Name name);

/* Counts a fork's writes, and takes back those after such a count. */
size_t store_mark(const Store *fork);
void store_roll_back(Store *fork, size_t mark);
/* Frees what was kept for that, and counts from 0 again. */
void store_forget_marks(Store *fork);

/* The sorted Names of the resources that a fork has written. */
Strings *store_written(const Store *fork);
/* Those of them whose bytes are not those of store_latest. This applies their patches. */
Strings *store_differences(Store *fork, Error *error);

typedef enum {
    COMMIT_ALONE,    /* ends the burst first, and starts none */
    COMMIT_IN_BURST, /* ends the batch first */
    COMMIT_IN_BATCH, /* opens or joins a batch */
} CommitMode;

/* Stores what a fork has written, all or nothing. `title` is for the log. The fork is then spent.
 */
bool store_commit(Store *fork, const char *title, CommitMode mode, Error *error);
