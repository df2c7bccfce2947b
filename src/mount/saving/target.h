/* Saving content under a name, and what the name shows afterwards. */
#pragma once

#include "creaturefs/tree/burst.h"
#include "mount/inodes/inode.h"

/* A name that is about to be saved. It borrows `folder` and `name`. */
typedef struct {
    Inode *folder;
    const char *name;
    NodeType type;
    pid_t writer; /* the thread group that the content comes from */
    /* Set by target_find and target_save. */
    Node node;
    bool changed, is_old_copy;
} Target;

/* FOUND if saving under this name means anything to the game. */
Answer target_find(Mount *mount, Target *target, Error *error);
/* Only judges the content. */
bool target_rehearse(Mount *mount, const Target *target, Bytes content, Error *error);
bool target_save(Mount *mount, Target *target, Bytes content, Error *error);
/* After a good save of the draft of `inode`, which has the target's name: refreshes the other
 * inodes, and makes this one show what was saved. The caller must hold it, since a save can take
 * away its own folder. */
void target_accept(Mount *mount, const Target *target, Inode *inode);
