/* A history's index of changes. docs/history.md has the format. */
#pragma once

#include "fields.h"

#include "creaturefs/base/transaction.h"

#define HISTORY_LENGTH 100

/* The values of `undone` that are no time. A forgotten step is left out when the index is written.
 */
enum { STEP_STANDS = 0, STEP_FORGOTTEN = -1 };

/* What one change did to one resource. */
typedef struct {
    ResourcePlace place;
    Digest before, after;
    uint64_t note; /* these two are those of Replacement */
    Name seat;
    long long undone; /* when; it is the same for all that one undo took */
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
    Name folder;
    LoggedChange *changes;
    size_t count;
    bool is_changed; /* and so is to be written */
} History;

History *history_load(const char *folder, Error *error);
bool history_stage(const History *history, Transaction *transaction, Error *error);

/* Appends an empty change. That ends the chance to redo, and folds the oldest change into the
 * originals if there are too many. */
LoggedChange *history_add(History *history, Name game, Name anchor, Name title);
/* Notes a step of a resource. A second step within one change only moves its `after`. */
void history_record(History *history, LoggedChange *change, ResourceStep record);

/* Several SOURCEs in one folder share a history; each sees what concerns it. */
bool change_concerns(const LoggedChange *change, const char *anchor);
/* Whether it has a step with this value of `undone`. */
bool change_has(const LoggedChange *change, long long undone);
/* Prints those steps, if it has any, under a line that begins with `verb`. */
void change_print(const History *history, const LoggedChange *change, long long undone,
                  const char *verb, Blob *report);
/* Prints the changes that stand, newest first. */
void history_list(const History *history, const char *anchor, Blob *report);
