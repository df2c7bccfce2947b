/* What the sources of loose files share. */
#pragma once

#include "disk.h"

/* The resource that a file of this name holds. */
Name loose_resource_in(const char *file);
/* Makes the source watch a file, and adds it to `files`: the `detail` of a folder_source. */
bool loose_add(Source *source, Map *files, const char *path, Error *error);
/* The file of a folder_source's resource, with symlinks followed; NULL if it has none. */
Name loose_target(const Source *source, Name name);
