/* Telling open file managers of the changes that the daemon makes by itself.
 *
 * The kernel raises events only for what is done through the mount. So a thread goes through it,
 * and gives each changed path to the owner that it has already. */
#pragma once

#include "mount/inodes/inode.h"

/* If it cannot start, nothing is announced. */
void announcer_start(Mount *mount, const char *point);

/* Only these folders are watched over: the last few that were listed, and the last few in which
 * a name was missed that only file managers ask for. */
void folder_was_listed(Mount *mount, const Inode *folder);
void name_was_missed(Mount *mount, const Inode *folder, const char *name);

/* A file has changed or appeared, or a folder's listing has. Starts the timer for
 * announce_waiting. */
void announce(Mount *mount, const Inode *inode);
/* For a file that a program has saved since, which has raised events of its own. */
void announce_withdraw(Mount *mount, const Inode *inode);
/* Each puts that timer off: the first after any request, up to a limit, and the second after a
 * command, which starts the limit again. */
void announce_wait_for_pause(Mount *mount);
void announce_wait_anew(Mount *mount);
void announce_waiting(Mount *mount);
