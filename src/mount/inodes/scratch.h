/* Scratch files live in memory. Each has one copy on the history's shelf, which follows it. */
#pragma once

#include "mount/inodes/inode.h"

/* Brings that copy up to date. An empty file has none. Does nothing for other inodes. */
bool scratch_back(Mount *mount, const Inode *inode, Error *error);
/* Deletes the copy of a file that the user removed or replaced, or that became the game's. */
void scratch_forget(const Inode *inode);
/* For a file that leaves the mount: makes sure of the copy, and logs where it is. */
void scratch_keep(Mount *mount, const Inode *inode);
/* Adds a line for each copy. */
void scratch_report(const Mount *mount, Blob *report);
