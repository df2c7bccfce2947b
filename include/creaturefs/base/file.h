/* Reading and writing files, with errors that name them. */
#pragma once

#include "creaturefs/base/blob.h"

/* An object: a regular file, open for reading until it is dropped. */
typedef struct File {
    int descriptor; /* -1 while it has none; see file_let_go */
    uint64_t size;
    const char *path;
    /* Reads in place of the descriptor, in a file that lies within another. The range is checked.
     */
    bool (*read)(const struct File *file, uint64_t offset, void *target, size_t size, Error *error);
} File;

File *file_open(const char *path, Error *error);
/* The file of the path's last name in an open folder. A symlink fails with ELOOP. */
File *file_open_in(int folder, const char *path, Error *error);
/* Fails for a symlink. */
File *file_open_no_link(const char *path, Error *error);
/* Closes our descriptors of a file that is about to be replaced, as some drives demand. A File that
 * is read again opens its path again, and fails if that has changed. */
void file_let_go(const char *path);
bool file_read_into(const File *file, uint64_t offset, void *target, size_t size, Error *error);
/* Refuses a range that leaves the file or passes LIMIT_RESOURCE before allocating. */
Blob *file_read(const File *file, uint64_t offset, uint64_t size, Error *error);
Blob *file_load(const char *path, Error *error);
/* Up to `size` first bytes, for telling formats apart. Empty if the file is absent or may not be
 * read; NULL if it cannot be read just now. */
Blob *file_head(const char *path, size_t size, Error *error);

/* Sets errno when it fails. */
bool write_all(int descriptor, Bytes bytes);
/* Creates a file that must not exist yet. If `durable`, it and its name are on disk on return. */
bool file_create(const char *path, Bytes bytes, bool durable, Error *error);

bool file_sync(const char *path, Error *error); /* and its name */

typedef struct {
    uint64_t stamp; /* differs after any change; 0 if the path does not exist */
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    bool is_file, is_folder;
} FileFacts;

/* False if the path cannot be looked at just now. One that is absent has facts of zero. */
bool file_examine(const char *path, FileFacts *facts, Error *error);
/* The same, taking any failure for absence. Only for where that mistake does no harm, such as the
 * wording of a message. */
FileFacts file_guess(const char *path);

/* An object. */
typedef struct {
    const char **items;
    size_t count;
} Strings;

/* The names in a folder, sorted. A folder that is absent has none. */
Strings *folder_names(const char *path, Error *error);
/* The path of a folder's entry, whatever its letter case. NULL with an error of ABSENT if there is
 * none. */
char *folder_find(const char *folder, const char *name, Error *error);
/* Opens a folder below an open one, through no symlink. `flags` are O_PATH or O_RDONLY, and with
 * O_CREAT missing folders are made. Returns -1 and sets errno when it fails. */
int folder_open_below(int root, const char *path, int flags);
/* Makes a folder and those above it, durably. */
bool folder_make(const char *path, Error *error);
bool folder_sync(const char *path, Error *error);
