/* Look-ups and listings. */
#pragma once

#include "mount/inodes/inode.h"

/* The folder that a request names; NULL after replying with an error. */
Inode *folder_for(fuse_req_t request, fuse_ino_t id);

void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name);
void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t count);
void on_readlink(fuse_req_t request, fuse_ino_t id);
void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file);
void on_readdirplus(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file);
