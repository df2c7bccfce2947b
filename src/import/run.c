#include "run.h"

#include "import/unit/kinds.h"

static void destroy(void *run)
{
    drop(((ImportRun *)run)->settled);
}

ImportRun *run_new(Tree *tree, Progress *progress)
{
    ImportRun *run = NEW(ImportRun);
    *run = (ImportRun){.original = tree,
                       .settled = hold(tree),
                       .change = object_adopt(run, change_begin(tree)),
                       .report = object_adopt(run, report_new()),
                       .claims = object_adopt(run, claims_new()),
                       .progress = object_adopt(run, hold(progress)),
                       .units = object_adopt(run, NEW(Units))};
    run->change->watcher = claims_watcher(run->claims);
    object_on_destroy(run, destroy);
    return run;
}

void run_settle(ImportRun *run)
{
    claims_release_resources(run->claims);
    if (store_generation(run->settled->store) == store_generation(run->change->working->store))
        return;
    drop(run->settled);
    run->settled = change_snapshot(run->change);
}

void run_refuse(ImportRun *run, Unit *unit, const char *cause)
{
    report_add(run->report, LOG_REFUSED, "%s: %s", unit->item->path, cause);
    unit->is_done = true;
}

void run_enrol(ImportRun *run, Unit *unit)
{
    Error error;
    units_include(run->units, unit);
    if (!unit_meet_original(unit, run->original, &error))
        run_refuse(run, unit, error.text);
}

/* The state of the game that the unit is an edit of; NULL if it says nothing. A file that agrees
 * with the original is an unedited copy. One that agrees with the earlier stages is a copy of their
 * edit, as all are when the folder holds a mod that the game lacks. */
static Tree *choose_base(const ImportRun *run, Unit *unit, Error *error)
{
    uint64_t stamp;
    if (!unit->kind->stamp(unit, run->settled, &stamp, error))
        return NULL;
    bool has_moved = stamp != unit->stamp;
    if (!has_moved && stamp && unit->kind->is_picture)
        return run->original;
    if (has_moved && unit->kind->compare(unit, run->settled, NULL, error) == FOUND)
        return NULL;
    if (!unit->stamp)
        return run->settled;
    Trial then = unit_try(unit, run->original, true);
    if (says_nothing(then))
        return NULL;
    if (!has_moved)
        return run->original;
    Trial now = unit_try(unit, run->settled, false);
    if (says_nothing(now))
        return NULL;
    bool is_closer = now.is_sound && now.difference < then.difference;
    return is_closer || !then.is_sound ? run->settled : run->original;
}

/* Marks the unit as done, and gives the state to save it against; NULL if it needs no saving. */
static Tree *take_up(ImportRun *run, Unit *unit)
{
    if (unit->is_done)
        return NULL;
    unit->is_done = true;
    Error error = {0};
    Tree *base = choose_base(run, unit, &error);
    if (!base && error.code && is_unreadable(&error))
        run_refuse(run, unit, error.text);
    return base;
}

static Attempt attempt_against(ImportRun *run, Tree *base, Report *report)
{
    claims_settle(run->claims, NULL, false, report);
    change_compare_with(run->change, base);
    return (Attempt){run->change, base == run->original, .report = report};
}

Attempt run_attempt(ImportRun *run)
{
    return attempt_against(run, run->settled, run->report);
}

void run_save(ImportRun *run, Unit *unit, SaveMode mode)
{
    Tree *base = take_up(run, unit);
    if (!base)
        return;
    SCOPED Report *report = report_new();
    Attempt attempt = attempt_against(run, base, report);
    unit->kind->save(unit, &attempt);
    unit->changed |= attempt.changed;
    if (attempt.changed)
        claims_settle(run->claims, &(Units){&unit, 1}, mode != SAVE_PART, run->report);
    if (report->fault_count && mode == SAVE_WHOLE_IF_SOUND)
        unit->is_done = false;
    else
        report_take(run->report, report);
}

static void save_together(ImportRun *run, const Units *lists, Tree *base)
{
    if (!lists->count)
        return;
    Attempt attempt = attempt_against(run, base, run->report);
    lists_save(lists, &attempt);
    /* Also after a fault, since a disagreement is one more to list. */
    claims_settle(run->claims, lists, false, run->report);
}

void run_save_lists(ImportRun *run, const Units *lists)
{
    SCOPED Units *of_original = NEW(Units), *of_settled = NEW(Units);
    for (size_t i = 0; i < lists->count; i++) {
        Unit *unit = lists->units[i];
        Tree *base = take_up(run, unit);
        if (base && !unit->strip->files)
            save_together(run, &(Units){&unit, 1}, base);
        else if (base)
            units_include(base == run->original ? of_original : of_settled, unit);
    }
    save_together(run, of_original, run->original);
    save_together(run, of_settled, run->settled);
}
