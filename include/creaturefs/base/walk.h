/* Visiting all that lies below a folder. Dot files, dot folders, linked folders and mounts are left
 * out. */
#pragma once

#include "creaturefs/base/error.h"

typedef enum { WALK_ON, WALK_PAST, WALK_DONE, WALK_FAILED } WalkStep;

/* `path` is relative to the top. WALK_PAST leaves a folder unread. A symlink counts as a file. */
typedef WalkStep (*WalkVisitor)(void *context, const char *path, bool is_folder, Error *error);

/* In no order. A folder that is too deep or may not be read is logged and passed over. More than
 * LIMIT_MOD_FILES names are an error. */
bool folder_walk(const char *top, WalkVisitor visit, void *context, Error *error);
