/* Sizes, modes and times. */
#pragma once

#include "mount/inodes/inode.h"

struct stat attributes_of(const Mount *mount, const Inode *inode);
/* Counts as a look-up. */
struct fuse_entry_param entry_of(Mount *mount, Inode *inode);

void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int which,
                struct fuse_file_info *file);
void on_statfs(fuse_req_t request, fuse_ino_t id);
