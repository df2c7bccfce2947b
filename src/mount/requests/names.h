/* Creating, removing and renaming. A real name is never deleted, only hidden for a while. */
#pragma once

#include "mount/inodes/inode.h"

void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
               struct fuse_file_info *file);
void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode);
void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name);
void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
               const char *new_name, unsigned flags);

/* Brings back the removed real names whose time has come. */
void unhide_due_names(Mount *mount);
