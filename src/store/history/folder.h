/* The folder .creaturefs: where it lies, its format, and making it. */
#pragma once

#include "store/source/disk.h"

char *history_folder_of(const char *anchor, Error *error);
/* Fails if the folder is of a format that this version does not know, or if it or anything at its
 * top is a symlink. It need not exist. */
bool history_check(const char *folder, Error *error);
/* Checks it too. Fails if the folder that is to hold it has gone. */
bool history_make_folder(const char *folder, Error *error);
/* Brings one that was checked to the current format, before anything of that format is written. */
bool history_upgrade(const char *folder, Error *error);
/* The histories, other than its own, that were made by mounting parts of the last SOURCE alone. */
Strings *history_inner_folders(const Disk *disk, Error *error);
