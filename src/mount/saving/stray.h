/* Scratch files that stay. An editor's temporary file is gone in a moment; any other is put on
 * disk, and gets a note if it was probably meant for the game. */
#pragma once

#include "mount/inodes/inode.h"

/* For a scratch file that was just written or renamed. Starts the timer for the next function. */
void stray_finished(Mount *mount, Inode *inode);
/* False if one could not be put on disk. */
bool strays_settle(Mount *mount, Error *error);

/* For a real name that was removed and not written again: says how a step is really dropped. */
void note_if_frame_came_back(Mount *mount, Inode *inode);
