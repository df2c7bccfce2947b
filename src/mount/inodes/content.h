/* The bytes of a file: those that it was served with, and its draft. Functions that give an int
 * give 0 or an errno. */
#pragma once

#include "mount/inodes/inode.h"

/* Loads a real file's content if need be. */
bool inode_load(Mount *mount, Inode *inode, Error *error);
/* NULL unless loading the file would take long. Then the result of this drawing can be handed to
 * inode_take_content instead. */
Drawing *inode_slow_drawing(Mount *mount, const Inode *inode);
void inode_take_content(Mount *mount, Inode *inode, const Blob *content);
/* Puts a loaded file into the kernel's page cache, where that is safe and pays. */
void inode_push_pages(Mount *mount, Inode *inode);
/* The same before a file is written or renamed. A damaged one counts as empty, so that it can be
 * written over; one that cannot be read just now gives EIO. */
int inode_load_for_writing(Mount *mount, Inode *inode);
/* The draft if there is one, else the content that was loaded. */
Bytes inode_bytes(const Inode *inode);

/* Whether the limit on scratch files, or the one on real files' drafts, allows more bytes. */
bool draft_has_room(const Mount *mount, bool is_for_scratch, uint64_t extra);

/* These start a draft if there is none: from the file's content, or from the bytes given. */
int draft_begin(Mount *mount, Inode *inode);
void draft_begin_with(Mount *mount, Inode *inode, Bytes bytes);
int draft_resize(Mount *mount, Inode *inode, uint64_t size);
int draft_write(Mount *mount, Inode *inode, Bytes data, uint64_t offset);
/* Makes sure that the draft is refused, unless it is emptied and written anew. */
void draft_poison(Inode *inode, int code, const char *cause);
