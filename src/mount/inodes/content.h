/* The bytes of a file: those that it was served with, and its draft. Functions that give an int
 * give 0 or an errno. */
#pragma once

#include "mount/inodes/inode.h"

/* Loads a real file's content if need be. */
bool inode_load(Mount *mount, Inode *inode, Error *error);
/* The draft if there is one, else the content that was loaded. */
Bytes inode_bytes(const Inode *inode);

/* Starts a draft if there is none: empty, or from the content. */
Draft *draft_begin(Mount *mount, Inode *inode, bool empty);
int draft_resize(Mount *mount, Inode *inode, uint64_t size);
int draft_write(Mount *mount, Inode *inode, Bytes data, uint64_t offset);
/* Makes sure that the draft is refused, unless it is emptied and written anew. */
void draft_poison(Inode *inode, int code, const char *cause);
