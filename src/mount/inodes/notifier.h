/* The thread that tells the kernel to forget names. That waits for the folder's lock, whose holder
 * may be waiting for us, so the main thread never does it. */
#pragma once

#include "mount/inodes/libfuse.h"

#include <stdbool.h>

typedef struct Notifier Notifier;

Notifier *notifier_start(struct fuse_session *session);
void notifier_forget(Notifier *notifier, fuse_ino_t folder, const char *name);
/* Replies once the names given so far are forgotten. Only for requests that hold no lock. With
 * `data`, it is an ioctl's reply. */
void notifier_reply(Notifier *notifier, fuse_req_t request, int code, const void *data,
                    size_t size);
bool notifier_is_idle(Notifier *notifier);
void notifier_stop(Notifier *notifier);
