/* File paths. Those that are returned are objects. */
#pragma once

#include "creaturefs/base/error.h"

char *path_join(const char *folder, const char *name);
char *path_parent(const char *path);
/* Borrowed from `path`. */
const char *path_base(const char *path);

/* Absolute and free of symlinks. The end of the path need not exist. */
char *path_resolve(const char *path, Error *error);
/* The same, but if the last component is a symlink, it stays. */
char *path_resolve_folder(const char *path, Error *error);
/* From now on path_resolve fails rather than enter this folder: a daemon that looks into its own
 * mount hangs for good. */
void path_forbid(const char *folder);
/* Whether a resolved path is that folder. */
bool path_is_forbidden(const char *path);

/* These take resolved paths. A path is within itself. */
bool path_is_within(const char *path, const char *folder);
char *path_relative(const char *path, const char *folder);
