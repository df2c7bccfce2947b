/* Keeping the inodes, and the kernel's copies of them, in line with the store.
 *
 * Any of these may remove any inode. A caller that goes on using one holds it, and expects that its
 * Activity may be gone. None of them saves anything. */
#pragma once

#include "mount/inodes/inode.h"

/* Brings every inode in line with the store. */
void refresh_inodes(Mount *mount);
/* Looks for other programs' changes first. */
void refresh_from_disk(Mount *mount);
void refresh_before_save(Mount *mount);

/* Makes an outdated file show what the tree has now, unless it has a draft. */
void reload_file(Mount *mount, Inode *inode);
void reload_outdated_files(Mount *mount);

/* Repacks the batch, and shows its pictures as the game will. */
bool finish_batch(Mount *mount, Error *error);
