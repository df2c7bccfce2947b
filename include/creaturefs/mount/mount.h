/* Serves a tree through FUSE. */
#pragma once

#include "creaturefs/mount/job.h"

typedef struct {
    const char *point;        /* resolved, and there */
    const char *fuse_options; /* comma-separated, for libfuse; may be empty */
    bool foreground;
    size_t cache_bytes;     /* also scales how many paths the kernel may remember */
    const Job *const *jobs; /* what commands may ask of it; ends with NULL */
    bool quiet;             /* shows no notifications */
    /* Optional. It is called before the process goes into the background, and may not itself look
     * into the mount. */
    void (*when_mounted)(void *context);
    void *context;
} MountOptions;

/* Whether libfuse knows these options. It names one that it does not. */
bool mount_options_are_known(const char *fuse_options);

/* Returns after the unmount. Unless in the foreground, the calling process exits once the tree can
 * be read, and a daemon returns in its place. */
bool mount_run(Tree *tree, const MountOptions *options, Error *error);
