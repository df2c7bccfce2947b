/* Taking names out of the mount without losing what users wrote. */
#pragma once

#include "mount/inodes/inode.h"

/* Removes a name and all below it. Scratch files below it are kept. An inode that is not open loses
 * its Activity, and is freed unless the kernel or the caller holds it. */
void inode_remove(Mount *mount, Inode *inode);
