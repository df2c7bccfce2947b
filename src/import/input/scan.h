/* Walking the folder that is imported, and writing into it. */
#pragma once

#include "creaturefs/base/progress.h"
#include "creaturefs/import/item.h"

/* The top folder, whose path is "". Dot files are left out. Holds `progress`, and tells it of each
 * file that is read. */
Item *scan_folder(const char *path, Progress *progress, Error *error);

/* The name of the folder that was scanned. Borrowed. */
const char *scan_title(const Item *top);
/* Whether it is a picture that can be a step of an animation or a frame of a sprite. */
bool item_is_frame(const Item *item);

/* These two take the path of a file below the top of any item's scan. A link is replaced or
 * removed, and never followed. */
bool scan_write(const Item *item, const char *path, Bytes content, Error *error);
bool scan_remove(const Item *item, const char *path, Error *error);
