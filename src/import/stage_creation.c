/* Making the creatures that the game lacks. */
#include "creature_stages.h"

#include "import/unit/frames.h"
#include "import/unit/kinds.h"
#include "import/unit/making.h"

/* Such a folder is an edit of its clone, so the later stages save its pictures. */
static bool starts_as_clone(ImportRun *run, Description *description)
{
    const Maker *maker = run->original->game->maker;
    if (!maker || !maker->clones_copied_exports)
        return false;
    Error error;
    const Catalogue *catalogue = tree_catalogue(run->original, &error);
    if (!catalogue)
        report_fault(run->report, &error);
    if (!catalogue || !description_follow_original(description, catalogue))
        return false;
    report_add(run->report, LOG_NOTICE,
               "%s: it is an export of %s, so it starts as a clone of that; to make it of its "
               "pictures alone, take files= and slots= out of its creature.ini",
               description->title, description->like);
    return true;
}

static void create(ImportRun *run, CreaturePlan *creature)
{
    SCOPED Units *body = NEW(Units);
    for (size_t i = 0; !creature->is_clone && i < creature->lists->count; i++)
        if (creature->lists->units[i]->action)
            units_include(body, creature->lists->units[i]);
    progress_show(run->progress, "making a creature", 0, 0);
    Attempt attempt = run_attempt(run);
    making_give(creature->description, body, &attempt);
}

/* A list that the game took agrees with it, until something else changes its animation. */
static void note_taken(ImportRun *run, Unit *unit)
{
    Error error;
    if (!frames_stamp(unit, run->settled, &unit->stamp, &error))
        run_refuse(run, unit, error.text);
    SCOPED Sequence *sequence = frames_sequence(unit, run->settled, NULL, &error);
    if (!sequence || sequence->why_read_only)
        unit->kind = &making_unit;
}

static void note_all_taken(ImportRun *run, const Units *lists)
{
    for (size_t i = 0; i < lists->count; i++)
        if (lists->units[i]->is_done && lists->units[i]->changed)
            note_taken(run, lists->units[i]);
}

/* Those with like= come second, since they may be like one of the first. A creature that could not
 * be made has no more faults to give. */
void stage_create_all(ImportRun *run)
{
    ImportPlan *plan = run->plan;
    for (size_t i = 0; i < plan->creature_count; i++) {
        CreaturePlan *creature = plan->creatures[i];
        creature->is_clone = creature->is_new && starts_as_clone(run, creature->description);
    }
    for (int with_like = 0; with_like <= 1; with_like++)
        for (size_t i = 0; i < plan->creature_count; i++)
            if (plan->creatures[i]->is_new && !plan->creatures[i]->description->like == !with_like)
                create(run, plan->creatures[i]);
    run_settle(run);
    size_t kept = 0;
    for (size_t i = 0; i < plan->creature_count; i++) {
        CreaturePlan *creature = plan->creatures[i];
        Error error;
        if (tree_creature(run->settled, &(Key){.subject = creature->description->id}, &error))
            plan->creatures[kept++] = creature;
        else if (!run->report->fault_count)
            report_fault(run->report, &error);
    }
    plan->creature_count = kept;
    for (size_t i = 0; i < plan->creature_count; i++)
        if (plan->creatures[i]->is_new)
            note_all_taken(run, plan->creatures[i]->lists);
}
