/* Keeping the inodes, and the kernel's copies of them, in line with the store.
 *
 * Any of these may remove any inode. A caller that goes on using one holds it, and expects that its
 * Activity may be gone. None of them saves anything. An inode whose facts cannot be read just now
 * stays as it is, and a timer is set to try again. */
#pragma once

#include "mount/inodes/inode.h"

/* Brings every inode in line with the store. */
void refresh_inodes(Mount *mount);
/* Looks for other programs' changes first. */
void refresh_from_disk(Mount *mount);
void refresh_before_save(Mount *mount);

/* Makes an outdated file show what the tree has now, unless it has a draft. */
void reload_file(Mount *mount, Inode *inode);
/* For that timer. */
void retry_refresh(Mount *mount);

/* For a write that is no save. A copy of a tree makes many, and has not paused meanwhile. */
void prolong_burst(Mount *mount);
/* Ends the burst of saves: repacks its batch, and shows the pictures as the game will. */
bool finish_burst(Mount *mount, Error *error);
