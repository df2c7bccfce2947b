/* Making the kernel drop what it has cached.
 *
 * It caches names, attributes and pages for good, so one rule keeps it right: an inode's content
 * changes only through the kernel's own writes. When we change it, the inode is renewed: in place
 * if nobody has it open, else by giving the name a new inode. */
#pragma once

#include "mount/inodes/inode.h"

void kernel_drop_attributes(Mount *mount, const Inode *inode);
/* Also advances the folder's time, and tells file managers. */
void kernel_drop_listing(Mount *mount, Inode *folder);
void kernel_drop_name(Mount *mount, const Inode *inode);
/* Asks the kernel to forget the oldest files, if there are too many inodes. */
void kernel_prune_names(Mount *mount);

/* Makes the kernel drop what it has of a file, and returns the inode that now has its name. */
Inode *inode_renew(Mount *mount, Inode *inode);
