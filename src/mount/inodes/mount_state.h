/* All that one running mount knows. Only the main thread touches it. */
#pragma once

#include "creaturefs/base/clock.h"
#include "creaturefs/mount/job.h"
#include "mount/inodes/drawing_pool.h"
#include "mount/inodes/notifier.h"

/* The time of a timer that is not running. */
#define NEVER INT64_MAX

typedef struct Announcer Announcer;

/* An object. */
typedef struct {
    Tree *tree;
    struct fuse_session *session;
    Notifier *notifier;
    Announcer *announcer; /* or NULL */
    DrawingPool *drawing_pool;
    struct LookAhead *look_ahead;
    struct Inode *root;
    Map *by_id, *by_name;
    Map *active; /* the inodes that have an Activity */
    Map *handles;
    const Job *const *jobs;
    Map *calls; /* those that are under way, by their ticket */
    uint32_t last_ticket;
    uint64_t next_id, prune_from;
    size_t pruned_count, most_inodes;
    size_t scratch_bytes, scratch_names;
    size_t draft_bytes;  /* of the real files that are being written */
    uint64_t generation; /* of the store, when the inodes were last refreshed */
    bool is_behind;      /* a read error kept that refresh from reaching all of them */
    bool burst_has_pictures;
    bool opens_folders_alone;
    int64_t burst_ends, look_at_disk, next_unhiding, next_retry, strays_settle,
        next_announcing; /* timers */
    int64_t quiet_until; /* no notification is shown before then */
    pid_t retrying[64];  /* callers that were just told ESTALE */
    Error trouble;       /* of a save that was set aside; the next sync reports it */
    uid_t user;
    gid_t group;
    unsigned umask;
    unsigned max_read; /* 0, or MARKING_MAX_READ */
} Mount;

static inline Mount *mount_of(fuse_req_t request)
{
    return fuse_req_userdata(request);
}
