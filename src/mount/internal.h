/* What the files of the mount share.
 *
 * The kernel caches names, attributes and pages for good, so one rule keeps it right: an inode's
 * content changes only through the kernel's own writes. When we change it, the inode is renewed:
 * in place if nobody has it open, else by giving the name a new inode. */
#pragma once

#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>

#include "creaturefs/base/clock.h"
#include "creaturefs/mount/mount.h"

#define NEVER INT64_MAX
#define CACHED_FOR_GOOD (365.0 * 24 * 3600)
#define NOTE_SUFFIX ".error.txt"

typedef enum {
    REAL,    /* a name of the tree */
    SCRATCH, /* any other name that a user made; never validated or packed */
    NOTE,    /* our <name>.error.txt */
} Origin;

typedef enum {
    ATTACHED,
    SUPERSEDED, /* its name has a newer inode; it lives on for those who have it open */
    UNLINKED,   /* by the user */
    GONE,       /* from the tree */
} Standing;

/* What is being written. A scratch file or a note is a draft for all its life. */
typedef struct {
    Blob *bytes;
    int64_t modified_before;
    bool differs; /* from what was last committed */
    bool flushed; /* since the last write */
    bool poisoned;
    Error poison; /* why it can never be committed, if `poisoned` */
    int refused;  /* the errno with which these very bytes were refused, or 0 */
    char *kept;   /* where the refused bytes are */
} Draft;

/* The state of a file that is open, or that has more to it than the tree says. An object. */
typedef struct {
    const Blob *content; /* while open, or while `typed` */
    Draft *draft;
    unsigned readers, writers;
    int64_t hidden_until; /* a removed real name comes back then; 0 if it is not hidden */
    mode_t mode;          /* of a scratch file */
    bool typed;           /* shows the bytes that were saved rather than the tree's */
    bool batched;         /* only until the batch ends */
    bool repeated;        /* see Save */
    bool awaited;         /* a new frame, which the tree lists once the batch ends */
    bool outdated;        /* the tree changed under a draft */
    bool saving;          /* the change being followed is its own */
    bool is_backup;       /* a real file that was renamed away and not written since */
} Local;

/* An object, which holds its parent. */
typedef struct Inode {
    uint64_t id;     /* FUSE's; never reused */
    uint64_t number; /* st_ino; stays with the name */
    struct Inode *parent, *children, *next, *previous;
    char *name;
    char short_name[16];
    Node node;
    uint64_t stamp;
    uint64_t served; /* a hash of a writable file's content, once that was read */
    int64_t modified;
    Local *local;
    uint32_t size, lookups;
    uint8_t origin, standing; /* an Origin and a Standing */
    bool writable;
    bool opened, cached; /* the kernel has had, and may keep, its pages */
    bool pinned;         /* an editor may remember its time, so it is never forgotten */
    bool pruned;         /* the kernel was asked to forget it */
} Inode;

typedef struct Notifier Notifier;

/* An object. */
typedef struct {
    Tree *tree;
    struct fuse_session *session;
    Notifier *notifier;
    Inode *root;
    Map *by_id, *by_name, *with_local, *handles;
    uint64_t next_id, prune_from;
    size_t pruned_count, most_inodes;
    size_t scratch_bytes, scratch_names;
    uint64_t generation; /* of the store, as far as the inodes have followed it */
    bool adopting, opens_folders_alone;
    int64_t batch_ends, look_at_disk, next_return; /* timers */
    pid_t retrying[64];                            /* callers that were just told ESTALE */
    Error trouble; /* of a repack that nobody was waiting for; the next sync reports it */
    uid_t user;
    gid_t group;
    unsigned umask;
} Mount;

/* One open file. An object. */
typedef struct {
    Inode *inode;
    bool writes;
    pid_t opener; /* its thread group */
} Handle;

static inline Mount *mount_of(fuse_req_t request)
{
    return fuse_req_userdata(request);
}

static inline Handle *handle_of(const struct fuse_file_info *file)
{
    return (Handle *)(uintptr_t)file->fh; /* NOLINT(performance-no-int-to-ptr): FUSE's own way */
}

static inline Draft *draft_of(const Inode *inode)
{
    return inode->local ? inode->local->draft : NULL;
}

static inline bool is_open(const Inode *inode)
{
    return inode->local && (inode->local->readers || inode->local->writers);
}

static inline bool is_hidden(const Inode *inode)
{
    return inode->local && inode->local->hidden_until;
}

static inline NodeType type_of(const Inode *inode)
{
    return inode->origin == REAL ? inode->node.kind->type : NODE_FILE;
}

static inline bool is_live(const Inode *inode)
{
    return inode->origin == REAL && inode->node.kind->is_live;
}

/* inode.c. Inodes that are returned are borrowed. */
void inodes_start(Mount *mount);
void inodes_end(Mount *mount);
Inode *inode_by_id(const Mount *mount, fuse_ino_t id);
/* The inode that we have for a name, hidden or not. */
Inode *inode_child(const Mount *mount, const Inode *parent, const char *name);
/* A new inode for a name that has none. With a node it is real, and learns its facts. */
Inode *inode_new(Mount *mount, Inode *parent, const char *name, const Node *node);
/* What a look-up gives: NULL for a hidden name. */
Inode *inode_find(Mount *mount, Inode *parent, const char *name);
void inode_learn(Inode *inode, const Node *node, Facts facts);
void inode_attach(Mount *mount, Inode *inode, Inode *parent, const char *name);
void inode_detach(Mount *mount, Inode *inode, Standing standing);
/* Detaches a real inode, and gives its name a new one with what was committed. */
Inode *inode_succeed(Mount *mount, Inode *inode, Standing standing);
Local *inode_local(Mount *mount, Inode *inode);
void inode_set_content(Mount *mount, Inode *inode, const Blob *content);
/* Loads a real file's content if need be. */
bool inode_load(Mount *mount, Inode *inode, Error *error);
Bytes inode_bytes(const Inode *inode); /* of a loaded file */
/* Frees whatever of the inode nobody needs any more, perhaps all of it. */
void inode_tidy(Mount *mount, Inode *inode);
void inode_touch(Inode *inode);
char *inode_path(const Inode *folder, const char *name);

/* An object that holds the inodes in it, so that they can be changed while it is walked. */
typedef struct {
    Inode **items;
    size_t count;
} Inodes;

Inodes *inodes_with_local(const Mount *mount);
Inodes *inodes_in(const Inode *folder);
void inodes_prune(Mount *mount);

/* attributes.c */
struct stat attributes_of(const Mount *mount, const Inode *inode);
/* Counts as a look-up. */
struct fuse_entry_param entry_of(Mount *mount, Inode *inode);
void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int which,
                struct fuse_file_info *file);
void on_statfs(fuse_req_t request, fuse_ino_t id);

/* browse.c */
/* The folder that a request names; NULL after replying with an error. */
Inode *folder_for(fuse_req_t request, fuse_ino_t id);
void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name);
void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t count);
void on_readlink(fuse_req_t request, fuse_ino_t id);
void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_readdirplus(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file);

/* handles.c */
Handle *handle_open(fuse_req_t request, Inode *inode, struct fuse_file_info *file, int *code);
void handle_close(Mount *mount, Handle *handle);
void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
             struct fuse_file_info *file);
void on_write(fuse_req_t request, fuse_ino_t id, const char *data, size_t size, off_t offset,
              struct fuse_file_info *file);
void on_flush(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_fsync(fuse_req_t request, fuse_ino_t id, int data_only, struct fuse_file_info *file);
void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);

/* names.c */
void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
               struct fuse_file_info *file);
void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode);
void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name);
void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
               const char *new_name, unsigned flags);
/* Brings back the removed real names whose time has come. */
void names_return(Mount *mount);

/* draft.c. Functions that give an int give an errno. */
/* Starts a draft if there is none: empty, or from the content. */
Draft *draft_begin(Mount *mount, Inode *inode, bool empty);
int draft_resize(Mount *mount, Inode *inode, uint64_t size);
int draft_write(Mount *mount, Inode *inode, Bytes data, uint64_t offset);
void draft_poison(Inode *inode, int code, const char *cause);
void draft_discard(Mount *mount, Inode *inode);
void inode_set_origin(Mount *mount, Inode *inode, Origin origin);

/* commit.c */
typedef enum {
    AT_APPEND,       /* judge what is there, commit nothing */
    AT_OTHERS_CLOSE, /* or at fsync: commit what proves itself whole */
    AT_SYNC,         /* commit what is valid, and say nothing of the rest */
    AT_OPENERS_CLOSE /* or at release: commit or refuse */
} Moment;

int commit_draft(Mount *mount, Inode *inode, Moment moment);
/* Ends the draft of a file that has no writers left. */
void commit_last(Mount *mount, Inode *inode);

typedef struct {
    Inode *folder;
    const char *name;
    Node node;
    SaveRequest request;
} Target;

/* Whether saving under this name means anything to the game. */
bool target_find(Mount *mount, Inode *folder, const char *name, Target *target);
bool target_save(Mount *mount, Target *target, Bytes content, bool rehearsal, Error *error);
/* After a good save: makes the inode that now has the target's name show it. */
void target_accept(Mount *mount, const Target *target, Inode *inode);

/* refusal.c */
/* Keeps the content, logs the cause and puts a note beside the name. `kept` is where an earlier
 * form of this content was kept, and is updated. Returns the errno for the program. */
int refuse(Mount *mount, Inode *folder, const char *name, Bytes content, const Error *cause,
           char **kept);
void note_remove(Mount *mount, Inode *folder, const char *name);
/* For a finished scratch file: says so if its name suggests that the user meant it as a frame. */
void note_if_stray_frame(Mount *mount, Inode *inode);
void scratch_keep(Mount *mount, const Inode *inode);

/* follow.c */
/* Makes the kernel drop what it has of a file, and returns the inode that now has its name. */
Inode *inode_renew(Mount *mount, Inode *inode);
/* Renews a real file, to show what the tree has for it now. */
void inode_show_tree(Mount *mount, Inode *inode);
void inode_remove(Mount *mount, Inode *inode);
void folder_changed(Mount *mount, Inode *folder);
void attributes_changed(Mount *mount, const Inode *inode);
/* Brings every inode in line with the store. */
void follow_store(Mount *mount);
/* Looks for other programs' changes first. */
void follow_disk(Mount *mount);
void follow_disk_before_save(Mount *mount);
bool end_batch(Mount *mount, Error *error);

/* notifier.c: the thread that tells the kernel to forget names. That waits for the folder's lock,
 * whose holder may be waiting for us, so the main thread never does it. */
Notifier *notifier_start(struct fuse_session *session);
void notifier_forget(Notifier *notifier, fuse_ino_t folder, const char *name);
/* Replies once the names given so far are forgotten. Only for requests that hold no lock. With
 * `data`, it is an ioctl's reply. */
void notifier_reply(Notifier *notifier, fuse_req_t request, int code, const void *data,
                    size_t size);
bool notifier_is_idle(Notifier *notifier);
void notifier_stop(Notifier *notifier);

/* session.c */
struct fuse_session *session_new(Mount *mount, const char *fuse_options);

/* caller.c */
pid_t caller_thread_group(pid_t thread);
bool caller_was_killed(pid_t thread);

/* commands.c */
void on_ioctl(fuse_req_t request, fuse_ino_t id, unsigned command, void *argument,
              struct fuse_file_info *file, unsigned flags, const void *input, size_t input_size,
              size_t output_size);
