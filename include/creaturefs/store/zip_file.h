/* A ZIP, read through libzip. It is a stranger's file, so its names are never used on disk. */
#pragma once

#include "creaturefs/base/file.h"

typedef struct {
    const char *path; /* with / between its parts, none of which is empty or "." */
    uint64_t size;    /* as stated */
    uint64_t number;  /* in the directory */
    bool is_stored;   /* not compressed */
} ZipMember;

/* An object. */
typedef struct {
    const File *file;
    ZipMember *members; /* the plain files */
    size_t count;
    struct zip *archive;
} ZipFile;

/* Reads the directory alone. Errors name the ZIP, and the member if there is one. */
ZipFile *zipfile_open(const char *path, Error *error);
/* Whatever its letter case and separators. Borrowed, or NULL. */
const ZipMember *zipfile_find(const ZipFile *zip, const char *path);

/* Refuses a member that says it is larger than LIMIT_RESOURCE. */
bool zipfile_check_size(const ZipFile *zip, const ZipMember *member, Error *error);
/* Up to `most` first bytes. No more than the stated size is inflated, and a member that is read
 * whole must have that size and its checksum. */
Blob *zipfile_read(const ZipFile *zip, const ZipMember *member, size_t most, Error *error);
/* A member as a file. A stored one is read in place, and may have any size. */
File *zipfile_open_member(const ZipFile *zip, const ZipMember *member, Error *error);
