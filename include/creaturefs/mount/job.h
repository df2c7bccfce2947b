/* Work that a command does on a game's tree: in the daemon if the game is mounted, and otherwise in
 * the command's own process. */
#pragma once

#include "creaturefs/tree/tree.h"

typedef struct {
    /* Paths among them are resolved by the caller, since the daemon has another current folder. The
     * daemon must pass each through path_resolve too, which keeps it out of its own mount. */
    const Strings *words;
    const char *source; /* the resolved last SOURCE; NULL if a mount point was named */
    Blob *report;       /* for standard output, also after a failure */
    int terminal;       /* the caller's, for a progress line; -1 if it has none */
} JobCall;

/* No burst is running when it starts. What it logs reaches the caller's standard error. */
typedef struct {
    const char *name; /* shared with daemons of other versions */
    size_t fewest_words;
    bool (*run)(Tree *tree, const JobCall *call, Error *error);
} Job;
