/* Making views of the disk, and giving them copies. */
#pragma once

#include "creaturefs/store/working.h"
#include "store/source/disk.h"

/* A view with no copies of its own. It does not hold the disk. */
Store *view_new(Disk *disk);
/* A version that no content has had. */
uint64_t copy_new_version(Disk *disk);
/* Holds the content, which may be NULL. */
WorkingCopy *copy_new(Name name, const Blob *content, uint64_t version);
/* Holds the copy; NULL takes the view's own copy away. */
void view_set_copy(Store *view, Name name, const WorkingCopy *copy);
void view_clear(Store *view);

/* A write to a fork, with what is needed to take it back. */
typedef struct Write {
    Name name;
    const WorkingCopy *replaced; /* held; NULL if the fork had none of its own */
    uint64_t number_before;
} Write;

/* working.c: applies a fork's patch, and answers FOUND if the resource is then as store_latest has
 * it. Any failure is UNREADABLE. */
Answer fork_find_unchanged(Store *fork, Name name, Error *error);

/* read.c: what the view shows of a resource now, as a copy that keeps showing it. One that is too
 * damaged to be read shows as empty. */
WorkingCopy *view_freeze(Store *view, Name name, Error *error);
