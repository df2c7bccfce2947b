/* The table of the paths that the kernel knows. Inodes that are returned are borrowed. */
#pragma once

#include "mount/inodes/file_state.h"
#include "mount/inodes/mount_state.h"

/* Whether an inode still has its name, and if not, how it lost it. */
typedef enum {
    ATTACHED,
    SUPERSEDED, /* its name has a newer inode; it lives on for those who have it open */
    UNLINKED,   /* by the user */
    GONE,       /* from the tree */
} Standing;

/* An object: what is being written. */
typedef struct {
    Blob *bytes;
    int64_t modified_before;
    pid_t writer; /* the thread group that last changed or renamed it */
    bool differs; /* from what was last committed */
    bool flushed; /* since the last write */
    bool poisoned;
    Error poison;    /* why it can never be committed, if `poisoned` */
    int refused;     /* the errno with which these very bytes were refused, or 0 */
    char *kept;      /* where the refused bytes are */
    size_t promised; /* how many bytes of its size no write has brought yet */
    bool is_advised; /* a scratch file has had its note, if it needs one */
    char *backing;   /* where a scratch file is on disk, or NULL */
    bool is_backed;  /* that file has these very bytes, under this name */
} Draft;

/* An object: what only the few files need that are open, hidden or not simply served. */
typedef struct {
    const Blob *content; /* while the file is open, or its state has content of its own */
    Draft *draft;
    unsigned readers, writers;
    int64_t hidden_until; /* a removed real name comes back then; 0 if it is not hidden */
    mode_t mode;          /* of a scratch file */
} Activity;

/* An object, which holds its parent. */
typedef struct Inode {
    uint64_t id;     /* FUSE's; never reused */
    uint64_t number; /* st_ino; stays with the name */
    struct Inode *parent, *children, *next, *previous;
    char *name;
    char short_name[16];
    Node node;
    uint64_t stamp;
    uint64_t served_hash; /* of a writable file's content, once that was read */
    int64_t modified;
    Activity *activity;
    uint32_t size, lookups;
    uint8_t state;    /* a FileState; only inode.c sets it */
    uint8_t standing; /* a Standing */
    bool writable;
    bool opened, cached; /* the kernel has had, and may keep, its pages */
    bool pinned;         /* an editor may remember its time, so it is never forgotten */
    bool foreseen;       /* a folder whose entries were got ready before the kernel asked */
    bool pruned;         /* the kernel was asked to forget it */
} Inode;

/* An object that holds the inodes in it, so that they can be changed while it is walked. */
typedef struct {
    Inode **items;
    size_t count;
} Inodes;

static inline bool is_real(const Inode *inode)
{
    return file_state_is_real(inode->state);
}

static inline bool is_scratch(const Inode *inode)
{
    return file_state_is_scratch(inode->state);
}

static inline Draft *draft_of(const Inode *inode)
{
    return inode->activity ? inode->activity->draft : NULL;
}

static inline bool has_writers(const Inode *inode)
{
    return inode->activity && inode->activity->writers;
}

static inline bool is_open(const Inode *inode)
{
    return inode->activity && (inode->activity->readers || inode->activity->writers);
}

static inline bool is_hidden(const Inode *inode)
{
    return inode->activity && inode->activity->hidden_until;
}

static inline NodeType type_of(const Inode *inode)
{
    return is_real(inode) ? inode->node.kind->type : NODE_FILE;
}

static inline bool is_live(const Inode *inode)
{
    return is_real(inode) && inode->node.kind->is_live;
}

void inodes_start(Mount *mount);
void inodes_end(Mount *mount);
Inodes *inodes_active(const Mount *mount);
Inodes *inodes_in(const Inode *folder);

Inode *inode_by_id(const Mount *mount, fuse_ino_t id);
/* The inode that we have for a name, hidden or not. */
Inode *inode_child(const Mount *mount, const Inode *parent, const char *name);
/* Returns 0, or sets `found` to NULL and returns ENOENT (also for a hidden name) or EIO. */
int inode_find(Mount *mount, Inode *parent, const char *name, Inode **found);
/* What the tree has under an inode's name now. */
Answer inode_look_up_again(Mount *mount, const Inode *inode, Node *node, Facts *facts,
                           Error *error);
char *inode_path(const Inode *folder, const char *name);

/* An inode for a name that has none. NULL if its facts cannot be read just now. */
Inode *inode_new_served(Mount *mount, Inode *parent, const char *name, const Node *node);
/* The same for a scratch file or a note, which cannot fail. */
Inode *inode_new_own(Mount *mount, Inode *parent, const char *name, FileState state, mode_t mode);
void inode_attach(Mount *mount, Inode *inode, Inode *parent, const char *name);
void inode_detach(Mount *mount, Inode *inode, Standing standing);
/* Frees whatever of the inode nobody needs any more, perhaps all of it. */
void inode_tidy(Mount *mount, Inode *inode);

/* Moves the file's state machine. */
void inode_apply(Mount *mount, Inode *inode, FileEvent event);
/* Makes `heir` stand where the real file `old` does: its node, its state and what was saved. */
void inode_inherit(Mount *mount, Inode *heir, const Inode *old);
/* Detaches a real inode, and gives its name a new one with what was committed. */
Inode *inode_succeed(Mount *mount, Inode *inode, Standing standing);

void inode_learn(Inode *inode, const Node *node, Facts facts);
void inode_touch(Inode *inode);
/* Starts the inode's Activity if it has none. */
Activity *inode_activity(Mount *mount, Inode *inode);
void inode_set_content(Mount *mount, Inode *inode, const Blob *content);
/* These two keep the totals of drafts and scratch files right. The first takes over the hold on
 * `draft`. */
void inode_set_draft(Mount *mount, Inode *inode, Draft *draft);
void inode_resize_draft(Mount *mount, Inode *inode, size_t size);
