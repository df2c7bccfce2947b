/* Using the time between a program's requests to get ready for its next ones.
 *
 * A program that walks the tree spends most of its time in the kernel, while we would only wait. */
#pragma once

#include "mount/inodes/inode.h"

/* An object. */
typedef struct LookAhead LookAhead;

LookAhead *look_ahead_new(void);
/* These two are told what the kernel has just been given. */
void look_ahead_after_listing(Mount *mount, const Inode *folder);
void look_ahead_after_opening(Mount *mount, const Inode *file);
/* Whether a program that walks the tree is still busy with its last listing, and will be back. */
bool look_ahead_expects_request(const Mount *mount, int64_t now);
/* Does a small piece of that work. False if there is none. */
bool look_ahead_step(Mount *mount);
