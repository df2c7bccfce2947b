/* Replaces several files all or nothing, even across a crash.
 *
 * New content is written beside each target and synced. Then the intent is recorded, and only then
 * are the files renamed, in the order in which they were begun. A transaction that is dropped
 * without a commit leaves nothing behind. */
#pragma once

#include "creaturefs/base/file.h"

typedef struct Transaction Transaction;

/* Finishes or clears away what an earlier transaction with this intent file left. */
bool transaction_recover(const char *intent_path, Error *error);
/* The same for one that may be a stranger's. It fails rather than touch a resolved path that
 * `may_write` refuses. */
typedef bool (*PathFilter)(void *context, const char *path);
bool transaction_recover_within(const char *intent_path, PathFilter may_write, void *context,
                                Error *error);
Transaction *transaction_begin(const char *intent_path, Error *error);

/* A transaction that writes nothing, for learning whether a change would be refused. Its first step
 * fails: with TRIAL_PASSED if its file could be replaced. */
Transaction *transaction_trial(void);
#define TRIAL_PASSED ECANCELED

/* Begins the new content of a file, which the next two functions add to. Symlinks are followed,
 * mode and owner are kept, and missing folders are made. */
bool transaction_open(Transaction *transaction, const char *path, Error *error);
bool transaction_write(Transaction *transaction, Bytes bytes, Error *error);
bool transaction_copy(Transaction *transaction, const File *from, uint64_t offset, uint64_t size,
                      Error *error);
/* Overwrites part of what was written, for a size that is known only afterwards. */
bool transaction_patch(Transaction *transaction, uint64_t offset, Bytes bytes, Error *error);

bool transaction_put(Transaction *transaction, const char *path, Bytes bytes, Error *error);
/* Of a symlink it removes the link. */
bool transaction_remove(Transaction *transaction, const char *path, Error *error);

/* Puts all new content on disk: the slow part, after which a caller can look for other writers. */
bool transaction_prepare(Transaction *transaction, Error *error);
bool transaction_commit(Transaction *transaction, Error *error);

/* The resolved path of each target in turn, then NULL. Borrowed. */
const char *transaction_target(const Transaction *transaction, size_t index);
