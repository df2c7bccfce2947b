/* Saving content under a name, and what the name shows afterwards. */
#pragma once

#include "mount/inodes/inode.h"

/* A name that is about to be saved. It borrows `folder` and `name`. */
typedef struct {
    Inode *folder;
    const char *name;
    Node node;
    SaveRequest request;
} Target;

/* Whether saving under this name means anything to the game. */
bool target_find(Mount *mount, Inode *folder, const char *name, Target *target);
bool target_save(Mount *mount, Target *target, Bytes content, bool rehearsal, Error *error);
/* After a good save of the draft of `inode`, which has the target's name: refreshes the other
 * inodes, and makes this one show what was saved. The caller must hold it, since a save can take
 * away its own folder. */
void target_accept(Mount *mount, const Target *target, Inode *inode);
