/* Reading and writing files, with errors that name them. */
#pragma once

#include "creaturefs/base/blob.h"

/* An object: a regular file, open for reading until it is dropped. */
typedef struct {
    int descriptor;
    uint64_t size;
    const char *path;
} File;

File *file_open(const char *path, Error *error);
bool file_read_into(const File *file, uint64_t offset, void *target, size_t size, Error *error);
/* Refuses a range that leaves the file or passes LIMIT_RESOURCE before allocating. */
Blob *file_read(const File *file, uint64_t offset, uint64_t size, Error *error);
Blob *file_load(const char *path, Error *error);
/* Up to `size` first bytes, for telling formats apart. Empty if the file cannot be read. */
Blob *file_head(const char *path, size_t size);

/* Counts the reads and looks that failed for a reason that may pass, such as EIO. They make a file
 * seem absent or damaged, so what was concluded while the count rose must not be kept or written.
 */
size_t file_mishaps(void);

/* Sets errno when it fails. */
bool write_all(int descriptor, Bytes bytes);
/* Creates a file that must not exist yet. If `durable`, it and its name are on disk on return. */
bool file_create(const char *path, Bytes bytes, bool durable, Error *error);

typedef struct {
    uint64_t stamp; /* differs after any change; 0 if the path does not exist */
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    bool is_file, is_folder;
} FileFacts;

FileFacts file_facts(const char *path);

/* An object. */
typedef struct {
    const char **items;
    size_t count;
    int error; /* from folder_names: the errno if it could not read them all */
} Strings;

/* The names in a folder, sorted; none if it cannot be read. */
Strings *folder_names(const char *path);
/* The path of a folder's entry, whatever its letter case; NULL if there is none. */
char *folder_find(const char *folder, const char *name);
/* Makes a folder and those above it, durably. */
bool folder_make(const char *path, Error *error);
bool folder_sync(const char *path, Error *error);
