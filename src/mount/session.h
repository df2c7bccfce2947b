/* What we agree on with libfuse and the kernel: operations, capabilities and options. */
#pragma once

#include "mount/inodes/mount_state.h"

struct fuse_session *session_new(Mount *mount, const char *fuse_options);
