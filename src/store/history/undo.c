#include "undo.h"
#include "folder.h"
#include "plan.h"
#include "trust.h"
#include "versions.h"

#include "creaturefs/base/clock.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/progress.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Repack *repack;
    UndoPlan *plan;
    bool is_redo;
    Progress *progress;
} Trip;

static bool made_its_folder(const ResourceStep *step)
{
    return step->note && strcmp(step->place.kind, folder_source.name) == 0;
}

static bool has_made_folder(const History *history, Name folder)
{
    for (size_t i = 0; i < history->count; i++) {
        const LoggedChange *change = &history->changes[i];
        for (size_t j = 0; j < change->count; j++)
            if (change->records[j].place.path == folder && made_its_folder(&change->records[j]))
                return true;
    }
    return false;
}

/* A folder that has gone may have taken our files with it. One that we made is gone in the original
 * too. */
static bool check_is_in_reach(const Goal *goal, Error *error)
{
    if (check_is_still_there(goal->place.path, error))
        return true;
    SCOPED char *parent = path_parent(goal->place.path);
    return !is_unreadable(error) && has_made_folder(goal->moves[0].history, goal->place.path) &&
           check_is_still_there(parent, error);
}

static bool fail_changed(const Trip *trip, const Goal *goal, Error *error)
{
    const HistoryMove *last = &goal->moves[goal->count - 1];
    SCOPED char *path = version_path(last->history, last->to, goal->place.name);
    SCOPED char *hint =
        text_format("; its %s version is %s", trip->is_redo ? "undone" : "earlier", path);
    return FAIL(error, EPERM, "%s: someone else has changed it in %s since, so it stays as it is%s",
                goal->place.name, goal->place.path, digest_is_absent(last->to) ? "" : hint);
}

static Replacement replacement_for(const Trip *trip, const Goal *goal)
{
    Replacement replacement = {goal->place.name, .content = goal->content};
    if (trip->is_redo)
        return replacement;
    replacement.undoing = true;
    replacement.note = goal->last->step->note;
    replacement.seat = goal->removal && goal->content ? goal->removal->step->seat : NULL;
    return replacement;
}

/* An undo must work on a full disk, so failing to keep what it replaces is no reason to fail. */
static void keep_for_redo(const Trip *trip, const Goal *goal, const Blob *current)
{
    Error ignored;
    Name name = goal->place.name;
    version_keep(goal->first->history, goal->first->from, name, current, NULL, &ignored);
    if (goal->needs_writing)
        drop(store_shelve(trip->repack->disk->shown, "undone", name, bytes_of(current), &ignored));
}

static bool pursue(const Trip *trip, Goal *goal, Error *error)
{
    const ResourcePlace *place = &goal->place;
    SCOPED Blob *current = NULL;
    if (!trust_place(trip->repack->disk, place, error) || !check_is_in_reach(goal, error) ||
        !repack_read(trip->repack, place, &current, error))
        return false;
    Digest now = digest_of(current);
    if (!goal_follow(goal, &now))
        return fail_changed(trip, goal, error);
    if (!goal->last)
        return true;
    const Digest *target = goal->last->to;
    if (!digest_is_absent(target)) {
        goal->content =
            object_adopt(trip->plan, version_load(goal->last->history, target, place->name, error));
        if (!goal->content)
            return false;
    }
    Replacement replacement = replacement_for(trip, goal);
    goal->needs_writing = !digest_equal(&now, target) || replacement.seat;
    if (goal->needs_writing && !repack_allows(trip->repack, place, replacement, error))
        return false;
    if (current && !trip->is_redo)
        keep_for_redo(trip, goal, current);
    return true;
}

/* One change goes whole or not at all. Going back to the originals does what it can, and counts the
 * rest in `refused`. */
static bool pursue_all(const Trip *trip, bool does_what_it_can, size_t *refused, Error *error)
{
    for (size_t i = 0; i < trip->plan->count; i++) {
        Goal *goal = trip->plan->goals[i];
        progress_show(trip->progress, trip->is_redo ? "redoing" : "undoing", i, trip->plan->count);
        goal->is_refused = !pursue(trip, goal, error);
        if (!goal->is_refused)
            continue;
        if (!does_what_it_can || is_unreadable(error))
            return false;
        if (!strstr(error->text, goal->place.name))
            error_prefix(error, "%s", goal->place.name);
        progress_clear(trip->progress);
        log_line(LOG_WARNING, "%s", error->text);
        ++*refused;
    }
    return true;
}

static size_t order_of(const Goal *goal)
{
    return (goal->removal ? goal->removal : goal->moves)->order;
}

static int compare_goals(const void *left, const void *right)
{
    size_t a = order_of(*(Goal *const *)left), b = order_of(*(Goal *const *)right);
    return (a > b) - (a < b);
}

/* What was removed last comes back first, since its seat was noted among what was left. */
static void replace_all(const Trip *trip)
{
    UndoPlan *plan = trip->plan;
    qsort(plan->goals, plan->count, sizeof *plan->goals, compare_goals);
    for (size_t i = 0; i < plan->count; i++) {
        const Goal *goal = plan->goals[i];
        if (!goal->is_refused && goal->needs_writing)
            repack_replace(trip->repack, &goal->place, replacement_for(trip, goal));
    }
}

static void mark_steps(const UndoPlan *plan, long long taken, long long needless)
{
    for (size_t i = 0; i < plan->count; i++) {
        const Goal *goal = plan->goals[i];
        for (size_t j = 0; !goal->is_refused && j < goal->count; j++) {
            goal->moves[j].step->undone = goal->moves[j].is_taken ? taken : needless;
            goal->moves[j].history->is_changed = true;
        }
    }
}

static void print_steps(const UndoPlan *plan, long long undone, const char *verb, Blob *report)
{
    for (size_t i = 0; i < plan->change_count; i++)
        change_print(plan->changes[i].history, plan->changes[i].change, undone, verb, report);
}

static void note_in_histories(const Trip *trip, Blob *report)
{
    const UndoPlan *plan = trip->plan;
    if (trip->is_redo) {
        print_steps(plan, plan->last_undo, "redid ", report);
        mark_steps(plan, STEP_STANDS, STEP_STANDS);
        return;
    }
    long long now = MAX(clock_wall(), plan->last_undo + 1);
    mark_steps(plan, now, STEP_FORGOTTEN);
    print_steps(plan, now, "undid ", report);
    print_steps(plan, STEP_FORGOTTEN, "another program had taken back ", report);
}

static void remove_folders_we_made(const UndoPlan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        const Goal *goal = plan->goals[i];
        for (size_t j = 0; !goal->is_refused && j < goal->count; j++)
            if (made_its_folder(goal->moves[j].step))
                rmdir(goal->place.path); /* only if it is empty */
    }
}

static bool carry_out(const Trip *trip, bool does_what_it_can, Blob *report, Error *error)
{
    size_t refused = 0;
    if (!pursue_all(trip, does_what_it_can, &refused, error))
        return false;
    SCOPED Blob *done = blob_new();
    replace_all(trip);
    note_in_histories(trip, done);
    if (!repack_stage(trip->repack, error) || !repack_commit(trip->repack, error))
        return false;
    if (!trip->is_redo)
        remove_folders_we_made(trip->plan);
    blob_append(report, done->data, done->size);
    return !refused || FAIL(error, EBUSY, "%zu of %zu resources could not be put back", refused,
                            trip->plan->count);
}

static bool answer_nothing(const char *anchor, Journey journey, Blob *report, Error *error)
{
    if (journey.kind == UNDO_ALL) {
        blob_printf(report, "there is nothing to undo\n");
        return true;
    }
    if (journey.kind == UNDO_NUMBERED)
        return FAIL(error, ENOENT, "%s: there is no change %lld; creaturefs log lists them", anchor,
                    journey.number);
    return FAIL(error, ENOENT, "%s: there is nothing to %s", anchor,
                journey.kind == REDO ? "redo" : "undo");
}

Name history_for_source(const Disk *disk, const char *source, Error *error)
{
    if (!source)
        return disk->history;
    SCOPED char *folder = history_folder_of(source, error);
    FileFacts facts;
    if (!folder || !file_examine(folder, &facts, error))
        return NULL;
    return facts.is_folder ? name_of(folder) : disk->history;
}

bool undo_or_redo(Disk *disk, Journey journey, Blob *report, Error *error)
{
    const char *anchor = journey.source ? journey.source : disk->anchor;
    Name folder = history_for_source(disk, journey.source, error);
    if (!folder)
        return false;
    bool is_wide = journey.kind == UNDO_ALL || journey.kind == REDO;
    SCOPED Strings *others = is_wide ? history_inner_folders(disk, error) : NEW(Strings);
    if (!others)
        return false;
    if (!others->count && access(folder, F_OK) != 0 && errno == ENOENT)
        return answer_nothing(anchor, journey, report, error);
    if (is_wide && folder != disk->history)
        APPEND(others, others->items, others->count) = disk->history;
    SCOPED Repack *repack = repack_begin(disk, folder, error);
    if (!repack)
        return false;
    for (size_t i = 0; i < others->count; i++)
        if (others->items[i] != folder && !repack_add_history(repack, others->items[i], error))
            return false;
    SCOPED UndoPlan *plan = plan_new(repack, anchor, journey, error);
    if (!plan)
        return false;
    if (!plan->change_count)
        return answer_nothing(anchor, journey, report, error);
    SCOPED Progress *progress = progress_new(journey.terminal ? journey.terminal : -1);
    Trip trip = {repack, plan, journey.kind == REDO, progress};
    return carry_out(&trip, journey.kind == UNDO_ALL, report, error);
}
