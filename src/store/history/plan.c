#include "plan.h"

#include <string.h>

typedef struct {
    const Repack *repack;
    const char *anchor;
    UndoPlan *plan;
} Planning;

static bool is_in_scope(const Planning *planning, const LoggedChange *change)
{
    return change_concerns(change, planning->anchor) &&
           strcmp(change->game, planning->repack->disk->rules->game) == 0;
}

static Goal *goal_for(UndoPlan *plan, const ResourcePlace *place)
{
    Goal *goal = map_get(plan->by_place, place_key(place));
    if (goal)
        return goal;
    goal = object_alloc(plan, 1, sizeof *goal);
    goal->place = *place;
    map_put(plan->by_place, place_key(place), goal);
    APPEND(plan, plan->goals, plan->count) = goal;
    return goal;
}

/* Takes the steps that stand backwards, or those of an undo forwards. */
static void add_change(UndoPlan *plan, PlannedChange planned, long long undone)
{
    LoggedChange *change = planned.change;
    if (!change_has(change, undone))
        return;
    APPEND(plan, plan->changes, plan->change_count) = planned;
    for (size_t i = 0; i < change->count; i++) {
        ResourceStep *step = &change->records[undone ? i : change->count - 1 - i];
        if (step->undone != undone)
            continue;
        Goal *goal = goal_for(plan, &step->place);
        APPEND(plan, goal->moves, goal->count) =
            (HistoryMove){planned.history, step, undone ? &step->before : &step->after,
                          undone ? &step->after : &step->before, .order = plan->move_count++};
    }
}

/* An object: the changes of all histories that are in scope, oldest first. */
typedef struct {
    PlannedChange *items;
    size_t count;
} ResourceTimeline;

/* The history whose next change is the oldest; SIZE_MAX if none has any left. */
static size_t oldest_of(const Repack *repack, const size_t *next)
{
    size_t oldest = SIZE_MAX;
    long long time = INT64_MAX;
    for (size_t i = 0; i < repack->history_count; i++) {
        const History *history = repack->histories[i];
        if (next[i] < history->count && history->changes[next[i]].time < time) {
            oldest = i;
            time = history->changes[next[i]].time;
        }
    }
    return oldest;
}

static ResourceTimeline *timeline_of(const Planning *planning)
{
    const Repack *repack = planning->repack;
    ResourceTimeline *timeline = NEW(ResourceTimeline);
    size_t *next = object_alloc(timeline, repack->history_count, sizeof *next);
    for (size_t i = oldest_of(repack, next); i != SIZE_MAX; i = oldest_of(repack, next)) {
        LoggedChange *change = &repack->histories[i]->changes[next[i]++];
        if (!is_in_scope(planning, change))
            continue;
        APPEND(timeline, timeline->items, timeline->count) =
            (PlannedChange){repack->histories[i], change};
        for (size_t j = 0; j < change->count; j++)
            planning->plan->last_undo = MAX(planning->plan->last_undo, change->records[j].undone);
    }
    return timeline;
}

/* In another source, a resource of the same name hides the earlier one, and was made from it. */
static bool builds_on(const Planning *planning, const LoggedChange *later)
{
    const UndoPlan *plan = planning->plan;
    bool counts_names = is_in_scope(planning, later);
    for (size_t i = 0; i < later->count; i++) {
        const ResourceStep *step = &later->records[i];
        for (size_t j = 0; step->undone == STEP_STANDS && j < plan->count; j++) {
            const ResourcePlace *place = &plan->goals[j]->place;
            if (place->name == step->place.name &&
                (counts_names || place->path == step->place.path))
                return true;
        }
    }
    return false;
}

static bool check_stands_alone(const Planning *planning, const History *history, size_t index,
                               Error *error)
{
    SCOPED Blob *later = blob_new();
    size_t count = 0;
    for (size_t i = history->count; --i > index;)
        if (builds_on(planning, &history->changes[i]))
            blob_printf(later, count++ ? ", %lld" : "%lld", history->changes[i].number);
    return !count ||
           FAIL(error, EBUSY,
                "change %lld cannot be undone alone, since its resources were changed again; first "
                "undo %s %s",
                history->changes[index].number, count == 1 ? "change" : "changes",
                blob_text(later));
}

static bool plan_one(const Planning *planning, Journey journey, Error *error)
{
    History *history = planning->repack->histories[0];
    bool is_numbered = journey.kind == UNDO_NUMBERED;
    for (size_t i = history->count; i--;) {
        LoggedChange *change = &history->changes[i];
        if (!is_in_scope(planning, change) || !change_has(change, STEP_STANDS) ||
            (is_numbered && change->number != journey.number))
            continue;
        if (!change->number)
            return FAIL(error, EPERM,
                        "changes before the last %d can only be undone together, with --all",
                        HISTORY_LENGTH);
        add_change(planning->plan, (PlannedChange){history, change}, STEP_STANDS);
        return !is_numbered || check_stands_alone(planning, history, i, error);
    }
    return true;
}

UndoPlan *plan_new(const Repack *repack, const char *anchor, Journey journey, Error *error)
{
    SCOPED UndoPlan *plan = NEW(UndoPlan);
    plan->by_place = object_adopt(plan, map_new());
    Planning planning = {repack, anchor, plan};
    SCOPED ResourceTimeline *timeline = timeline_of(&planning);
    if (journey.kind == UNDO_ALL) {
        for (size_t i = timeline->count; i--;)
            add_change(plan, timeline->items[i], STEP_STANDS);
    } else if (journey.kind == REDO) {
        for (size_t i = 0; plan->last_undo && i < timeline->count; i++)
            add_change(plan, timeline->items[i], plan->last_undo);
    } else if (!plan_one(&planning, journey, error)) {
        return NULL;
    }
    return hold(plan);
}

/* The clocks of two histories need not agree, so the digests have the last word on the order. */
static HistoryMove *next_move(const Goal *goal, const Digest *at)
{
    for (size_t i = 0; i < goal->count; i++)
        if (!goal->moves[i].is_taken && digest_equal(goal->moves[i].from, at))
            return &goal->moves[i];
    return NULL;
}

/* Takes up to `most` moves. Returns how many of them led to the last that reached the goal, or all
 * of them if none is left. */
static size_t walk(Goal *goal, const Digest *now, size_t most)
{
    const Digest *target = goal->moves[goal->count - 1].to;
    size_t taken = 0, useful = 0;
    goal->first = goal->last = goal->removal = NULL;
    for (size_t i = 0; i < goal->count; i++)
        goal->moves[i].is_taken = false;
    for (HistoryMove *move = next_move(goal, now); move && taken < most;
         move = next_move(goal, move->to)) {
        move->is_taken = true;
        if (!taken++)
            goal->first = move;
        goal->last = move;
        if (move->step->seat && digest_is_absent(move->from))
            goal->removal = move;
        if (digest_equal(move->to, target) || taken == goal->count)
            useful = taken;
    }
    return useful;
}

bool goal_follow(Goal *goal, const Digest *now)
{
    return walk(goal, now, walk(goal, now, SIZE_MAX)) ||
           digest_equal(now, goal->moves[goal->count - 1].to);
}
