/* The daemon's side of control.h. */
#pragma once

#include "mount/inodes/libfuse.h"

void on_ioctl(fuse_req_t request, fuse_ino_t id, unsigned command, void *argument,
              struct fuse_file_info *file, unsigned flags, const void *input, size_t input_size,
              size_t output_size);
