/* The steps of a transaction, as its intent file records them. docs/history.md has the format.
 *
 * Each step has a stand-in beside its target: the new content, or an empty marker. A step whose
 * stand-in has gone is done. */
#pragma once

#include "creaturefs/base/transaction.h"

typedef struct {
    const char *target, *stand_in;
    bool removes;
    long long size, modified; /* of the old file */
} IntentStep;

/* An object. */
typedef struct {
    const char *path, *folder;
    IntentStep *steps;
    size_t count;
} Intent;

Intent *intent_new(const char *path);
/* The folder of `target` is resolved. */
IntentStep *intent_add(Intent *intent, const char *target, long long token, bool removes);
bool intent_sync_folders(const Intent *intent, Error *error);

/* FOUND if the target is as it was when the step began. */
Answer step_find_unchanged(const IntentStep *step, bool ignores_time, Error *error);
bool step_carry_out(const IntentStep *step, Error *error);
