/* The folder .creaturefs and its index of changes. docs/history.md describes the format. */
#pragma once

#include "creaturefs/store/source.h"
#include "words.h"

#define HISTORY_FOLDER ".creaturefs"
#define HISTORY_LENGTH 100

typedef struct {
    Place place;
    Digest before, after;
    uint64_t note;
} Record;

typedef struct {
    long long number; /* 0 for the originals of changes that are too old to be undone one by one */
    long long time;
    Name game, anchor, title;
    Record *records;
    size_t count;
} Change;

/* An object. Changes are oldest first. */
typedef struct {
    const char *folder;
    Change *changes;
    size_t count;
} History;

char *history_folder_of(const char *anchor);
/* Fails if the folder is of a format that this version does not know. It need not exist. */
bool history_check_format(const char *folder, Error *error);
bool history_make_folder(const char *folder, Error *error);
History *history_load(const char *folder, Error *error);

/* Appends an empty change, and folds the oldest into the originals if there are too many. */
Change *history_add(History *history, Name game, Name anchor, Name title);
/* Notes a step of a resource. A second step within one change only moves its `after`. */
void history_record(History *history, Change *change, Record record);
/* Several SOURCEs in one folder share a history; each sees what concerns it. */
bool change_concerns(const Change *change, const char *anchor);
void change_print(const Change *change, Blob *report);

char *history_version_path(const History *history, const Record *record);
bool history_stage(const History *history, Transaction *transaction, Error *error);
/* Deletes the earlier versions that no record needs any more. */
void history_sweep(const History *history);
