#include "undo.h"
#include "repack.h"

#include "creaturefs/base/path.h"

#include <string.h>
#include <unistd.h>

/* All the steps of one resource that are to be undone, as one record. */
typedef struct {
    ResourceStep span;
    bool refused; /* someone else changed it between two of our steps, or since */
} Goal;

/* An object. */
typedef struct {
    Goal *goals;
    size_t count;
    LoggedChange **changes;
    size_t change_count;
} Plan;

static Goal *goal_for(const Plan *plan, const Place *place)
{
    for (size_t i = 0; i < plan->count; i++)
        if (place_equal(&plan->goals[i].span.place, place))
            return &plan->goals[i];
    return NULL;
}

static void plan_change(Plan *plan, LoggedChange *change)
{
    APPEND(plan, plan->changes, plan->change_count) = change;
    for (size_t i = change->count; i--;) {
        const ResourceStep *record = &change->records[i];
        Goal *goal = goal_for(plan, &record->place);
        if (!goal) {
            APPEND(plan, plan->goals, plan->count) = (Goal){.span = *record};
            continue;
        }
        goal->refused |= !digest_equal(&goal->span.before, &record->after);
        goal->span.before = record->before;
        goal->span.note = record->note;
    }
}

static Plan *plan_undo(const Disk *disk, const History *history, bool all)
{
    Plan *plan = NEW(Plan);
    for (size_t i = history->count; i-- && (all || !plan->change_count);) {
        LoggedChange *change = &history->changes[i];
        if (change_concerns(change, disk->anchor) && strcmp(change->game, disk->rules->game) == 0)
            plan_change(plan, change);
    }
    return plan;
}

static bool load_version(const History *history, const ResourceStep *record, Blob **content,
                         Error *error)
{
    if (digest_is_absent(&record->before))
        return true;
    SCOPED char *path = history_version_path(history, record);
    if (!(*content = file_load(path, error)))
        return false;
    Digest found = digest_of(*content);
    return digest_equal(&found, &record->before) ||
           FAIL(error, EDAMAGED, "%s: this earlier version is damaged: its SHA-1 is %s", path,
                found.text);
}

static bool pursue(Repack *repack, Goal *goal, Error *error)
{
    const ResourceStep *span = &goal->span;
    SCOPED Blob *current = NULL, *earlier = NULL;
    if (!repack_read(repack, &span->place, &current, error))
        return false;
    Digest now = digest_of(current);
    if (digest_equal(&now, &span->before)) {
        goal->refused = false;
        return true;
    }
    goal->refused |= !digest_equal(&now, &span->after);
    if (goal->refused || !load_version(repack->history, span, &earlier, error))
        return goal->refused;
    repack_replace(repack, &span->place,
                   (Replacement){span->place.name, earlier, span->note, true});
    /* An undo can be a slip too. It must work on a full disk, so this is no reason to fail. */
    Error ignored;
    if (current)
        drop(store_shelve(repack->disk->shown, "undone", span->place.name, bytes_of(current),
                          &ignored));
    return true;
}

/* Reports the records that are undone, and leaves only the refused ones in the history. */
static void strike_out(Plan *plan, Blob *report)
{
    for (size_t i = 0; i < plan->change_count; i++) {
        LoggedChange *change = plan->changes[i], undone = *change;
        undone.records = object_alloc(plan, change->count, sizeof(ResourceStep));
        undone.count = 0;
        size_t kept = 0;
        for (size_t j = 0; j < change->count; j++) {
            ResourceStep record = change->records[j];
            if (goal_for(plan, &record.place)->refused)
                change->records[kept++] = record;
            else
                undone.records[undone.count++] = record;
        }
        change->count = kept;
        if (undone.count) {
            blob_printf(report, "undid ");
            change_print(&undone, report);
        }
    }
}

static void remove_folders_we_made(const Plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        const ResourceStep *span = &plan->goals[i].span;
        if (span->note && strcmp(span->place.kind, folder_source.name) == 0)
            rmdir(span->place.path); /* only if it is empty */
    }
}

static bool fail_refused(const Repack *repack, const ResourceStep *span, Error *error)
{
    SCOPED char *path = history_version_path(repack->history, span);
    return FAIL(error, EBUSY,
                "%s: someone else has changed it in %s since, so it stays as it is%s%s",
                span->place.name, span->place.path,
                digest_is_absent(&span->before) ? "" : "; its earlier version is ",
                digest_is_absent(&span->before) ? "" : path);
}

static bool nothing_to_undo(const Disk *disk, bool all, Blob *report, Error *error)
{
    if (all)
        blob_printf(report, "there is nothing to undo\n");
    return all || FAIL(error, ENOENT, "%s: there is nothing to undo", disk->anchor);
}

bool undo_changes(Disk *disk, bool all, Blob *report, Error *error)
{
    if (access(disk->history, F_OK) != 0 && errno == ENOENT)
        return nothing_to_undo(disk, all, report, error);
    SCOPED Repack *repack = repack_begin(disk, error);
    if (!repack)
        return false;
    SCOPED Plan *plan = plan_undo(disk, repack->history, all);
    if (!plan->change_count)
        return nothing_to_undo(disk, all, report, error);
    if (!all && !plan->changes[0]->number)
        return FAIL(error, EPERM,
                    "changes before the last %d can only be undone together, with --all",
                    HISTORY_LENGTH);

    const ResourceStep *refused = NULL;
    for (size_t i = 0; i < plan->count; i++) {
        if (!pursue(repack, &plan->goals[i], error))
            return false;
        refused = plan->goals[i].refused ? &plan->goals[i].span : refused;
    }
    /* One change goes whole or not at all. Going back to the originals does what it can. */
    if (refused && !all)
        return fail_refused(repack, refused, error);
    SCOPED Blob *undone = blob_new();
    strike_out(plan, undone);
    if (!repack_stage(repack, error) || !repack_commit(repack, error))
        return false;
    remove_folders_we_made(plan);
    blob_append(report, undone->data, undone->size);
    return !refused || fail_refused(repack, refused, error);
}
