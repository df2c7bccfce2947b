/* The folder .creaturefs and its index of changes. docs/history.md describes the format. */
#pragma once

#include "fields.h"
#include "store/source/disk.h"

#define HISTORY_LENGTH 100

/* What one change did to one resource. */
typedef struct {
    Place place;
    Digest before, after;
    uint64_t note;
} ResourceStep;

typedef struct {
    long long number; /* 0 for the originals of changes that are too old to be undone one by one */
    long long time;
    Name game, anchor, title;
    ResourceStep *records;
    size_t count;
} LoggedChange;

/* An object. Changes are oldest first. */
typedef struct {
    const char *folder;
    LoggedChange *changes;
    size_t count;
} History;

char *history_folder_of(const char *anchor, Error *error);
/* Fails if the folder is of a format that this version does not know. It need not exist. */
bool history_check_format(const char *folder, Error *error);
bool history_make_folder(const char *folder, Error *error);
History *history_load(const char *folder, Error *error);

/* Appends an empty change, and folds the oldest into the originals if there are too many. */
LoggedChange *history_add(History *history, Name game, Name anchor, Name title);
/* Notes a step of a resource. A second step within one change only moves its `after`. */
void history_record(History *history, LoggedChange *change, ResourceStep record);
/* Several SOURCEs in one folder share a history; each sees what concerns it. */
bool change_concerns(const LoggedChange *change, const char *anchor);
void change_print(const LoggedChange *change, Blob *report);

char *history_version_path(const History *history, const ResourceStep *record);
bool history_stage(const History *history, Transaction *transaction, Error *error);
/* Deletes the earlier versions that no record needs any more. */
void history_sweep(const History *history);
