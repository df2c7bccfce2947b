/* Creating and removing. A real name is never deleted, only hidden for a while. */
#pragma once

#include "mount/inodes/inode.h"

void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
               struct fuse_file_info *file);
void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode);
void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name);

/* inode_find for a file that may be removed or renamed; any other gives EPERM. */
int find_movable(Mount *mount, Inode *folder, const char *name, Inode **inode);
/* Takes a real file away from its name, and returns the name's new inode. That stays hidden until
 * it is written or its time is up. */
Inode *name_hide(Mount *mount, Inode *inode);
/* Brings back the removed real names whose time has come. */
void unhide_due_names(Mount *mount);
