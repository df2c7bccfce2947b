/* Shelves for what a user wrote and the game did not take. See also store_shelve. */
#pragma once

#include "store/source/disk.h"

/* Keeps the bytes of a save that was acknowledged and cannot be stored, and tells the user. */
bool shelve_lost_save(Disk *disk, const char *title, Bytes bytes, const char *cause, Error *error);
