/* Renaming, which is how many editors save. */
#pragma once

#include "mount/inodes/libfuse.h"

void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
               const char *new_name, unsigned flags);
