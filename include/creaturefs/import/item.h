/* The files and folders that an import reads.
 *
 * They may be a stranger's: no link is followed out of them, their depth and number are bounded,
 * and their names reach the terminal only with control bytes made visible. */
#pragma once

#include "creaturefs/image/picture.h"

typedef struct Item Item;

/* All the items of a scan live as long as its top folder, which is an object. */
struct Item {
    const char *name; /* as it is on disk: pass it through base/name.h before the game gets it */
    const char *path; /* from the top folder */
    bool is_folder;
    Item *items; /* of a folder, in natural order: 2.png before 10.png */
    size_t count;
    struct Scan *scan;
};

/* Ignores case. Borrowed, or NULL. */
const Item *item_find(const Item *folder, const char *name);
/* Whether it is a PNG or BMP file, by its name. */
bool item_is_picture(const Item *item);

/* Errors of these two begin with the item's path. */

Blob *item_read(const Item *item, Error *error);
/* Its middle is the ground point. The caller may move its box. */
Picture *item_picture(const Item *item, Error *error);
