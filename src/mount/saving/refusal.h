/* Telling the user why, and keeping what they wrote. An errno explains nothing, and some programs
 * do not even report that. */
#pragma once

#include "mount/inodes/inode.h"

/* Keeps the content, logs the cause and puts a note beside the name. `kept` is where an earlier
 * form of this content was kept, and is updated. Returns the errno for the program. */
int refuse(Mount *mount, Inode *folder, const char *name, Bytes content, const Error *cause,
           char **kept);
void note_remove(Mount *mount, Inode *folder, const char *name);
/* For a finished scratch file: says so if its name suggests that the user meant it as a frame. */
void note_if_stray_frame(Mount *mount, Inode *inode);
