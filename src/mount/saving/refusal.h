/* Telling the user why, and keeping what they wrote. An errno explains nothing, and some programs
 * do not even report that. */
#pragma once

#include "mount/inodes/inode.h"

/* Codes that the kernel or the program would take for something else become plain ones. */
int code_for_program(const Error *cause);
/* Keeps the content, logs the cause and puts a note beside the name. `kept` is where an earlier
 * form of this content was kept, and is updated. Returns the errno for the program. */
int refuse(Mount *mount, Inode *folder, const char *name, Bytes content, const Error *cause,
           char **kept);
/* Shows a notification, unless the mount is quiet or the last cause for one was a moment ago. */
void alert_user(Mount *mount, const char *title, const char *text);

/* The note beside a name is <name>.error.txt. */
Inode *note_of(const Mount *mount, const Inode *folder, const char *name); /* or NULL */
void note_put(Mount *mount, Inode *folder, const char *name, const char *text);
void note_remove(Mount *mount, Inode *folder, const char *name);
