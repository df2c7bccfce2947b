/* Making a game match a plain folder that is laid out like its tree, as one change.
 *
 * Faults, warnings and notes are logged. After any fault nothing is stored. */
#pragma once

#include "creaturefs/tree/tree.h"

typedef struct {
    bool is_dry_run;
    Blob *changes; /* gets a line for each resource that changes */
    int terminal;  /* for a progress line, or -1 */
} ImportOptions;

/* Afterwards it rewrites those of the folder's files that the change has made stale. */
bool import_folder(Tree *tree, const char *folder, const ImportOptions *options, Error *error);

/* `old` is a creature's id or folder. Without a `name`, the new id is that too. */
bool import_clone(Tree *tree, const char *old, const char *id, const char *name,
                  const ImportOptions *options, Error *error);

/* How many of the folder's sprites, resources and animations this game could take. What is in the
 * way of others is added to `faults`. */
bool import_count_fitting(Tree *tree, const char *folder, size_t *count, Strings *faults,
                          Error *error);
