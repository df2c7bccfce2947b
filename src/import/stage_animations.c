/* A creature's animations. */
#include "creature_stages.h"

#include "import/unit/frames.h"
#include "import/unit/kinds.h"
#include "import/unit/making.h"

#include "creaturefs/base/hash.h"

#include <string.h>

static bool changes_order(const Unit *unit, Tree *before)
{
    for (size_t step = 0; step < unit->strip->count; step++)
        if (unit->outcomes[step].fate == STEP_MOVED || unit->outcomes[step].fate == STEP_ADDED)
            return true;
    Error absent;
    SCOPED Sequence *sequence = frames_sequence(unit, before, NULL, &absent);
    return !sequence || sequence->step_count != unit->strip->count;
}

static void give_lists(ImportRun *run, const Units *lists)
{
    run_save_lists(run, lists);
    for (size_t i = 0; i < lists->count; i++) {
        Unit *unit = lists->units[i];
        unit->sets_order |= unit->changed && unit->outcomes && changes_order(unit, run->settled);
    }
}

/* The settings of a new creature may have been copied from another, with its frame numbers. Its
 * pictures have the last word. */
static void reopen_overruled(ImportRun *run, Unit *unit)
{
    uint64_t stamp;
    Error told_by_its_save;
    if (!unit->changed)
        return;
    unit->sets_order = true;
    if (frames_stamp(unit, run->settled, &stamp, &told_by_its_save) && stamp == unit->stamp)
        return;
    unit->is_done = false;
    unit->stamp = 0;
}

void stage_save_lists(ImportRun *run, CreaturePlan *creature)
{
    SCOPED Units *writable = NEW(Units);
    for (size_t i = 0; i < creature->lists->count; i++) {
        Unit *unit = creature->lists->units[i];
        reopen_overruled(run, unit);
        if (unit->is_done)
            continue;
        Error error;
        Node folder;
        SCOPED Sequence *sequence = frames_sequence(unit, run->settled, &folder, &error);
        if (!sequence && error_answer(&error) != ABSENT)
            run_refuse(run, unit, error.text);
        if (!sequence || sequence->why_read_only)
            continue;
        if (folder.sequence->find_tracks) {
            units_include(writable, unit);
        } else {
            unit->kind = &repaint_unit;
            run_save(run, unit, SAVE_PART);
        }
    }
    give_lists(run, writable);
}

static bool can_be_made(ImportRun *run, const Unit *unit)
{
    Error no;
    SCOPED Places *places = unit->action ? making_places(run->settled, unit->owner, &no) : NULL;
    return places && places_find(places, unit->action, unit->orientation);
}

/* Whether the game is to be given pictures that it shows read only. */
static bool judge_read_only(ImportRun *run, Unit *unit, const Sequence *sequence)
{
    Error error;
    unit->is_done = true;
    /* One that the import itself has brought about is only drawn from other files. */
    if (!unit->stamp && !can_be_made(run, unit))
        return false;
    Answer answer = frames_compare(unit, run->settled, NULL, &error);
    if (answer != FOUND && answer != UNREADABLE)
        answer = frames_look_served(unit, run->original, &error);
    if (answer != FOUND && answer != UNREADABLE && run->settled != run->original)
        answer = frames_look_served(unit, run->settled, &error);
    if (answer == FOUND)
        return false;
    if (answer == UNREADABLE || !can_be_made(run, unit)) {
        run_refuse(run, unit, answer == UNREADABLE ? error.text : sequence->why_read_only);
        return false;
    }
    unit->kind = &making_unit;
    return !says_nothing(unit_try(unit, run->original, true));
}

/* What the creature lacks, or shows read only, is the game's to make. */
void stage_extend(ImportRun *run, CreaturePlan *creature)
{
    SCOPED Units *wanted = NEW(Units);
    for (size_t i = 0; i < creature->lists->count; i++) {
        Unit *unit = creature->lists->units[i];
        if (unit->is_done)
            continue;
        Error error;
        SCOPED Sequence *sequence = frames_sequence(unit, run->settled, NULL, &error);
        bool is_wanted = !sequence && unit->action && run->original->game->maker;
        if (sequence && sequence->why_read_only)
            is_wanted = judge_read_only(run, unit, sequence);
        if (is_wanted)
            units_include(wanted, unit);
    }
    if (!wanted->count)
        return;
    Attempt attempt = run_attempt(run);
    making_give(creature->description, wanted, &attempt);
}

void stage_save_left_over_lists(ImportRun *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->lists->count; i++)
        if (!creature->lists->units[i]->is_done)
            give_lists(run, &(Units){&creature->lists->units[i], 1});
}

static bool keeps_order(ImportRun *run, Unit *unit, Error *error)
{
    SCOPED Sequence *sequence = frames_sequence(unit, run->settled, NULL, error);
    if (!sequence)
        return !is_unreadable(error);
    uint64_t order = hash_mix(0, sequence->step_count);
    for (const Cel *cel = sequence->cels; cel < sequence->cels + sequence->cel_count; cel++)
        order = hash_mix(hash_pointer(order, cel->sprite.file), cel->frame);
    if (!unit->order)
        unit->order = order;
    if (order == unit->order &&
        (sequence->why_read_only || sequence->step_count == unit->strip->count))
        return true;
    return FAIL(error, EINVAL,
                "another file of the import, such as an INI, gives this animation other frames; "
                "make the two agree, or take that file out");
}

/* Two files that both say which frames an animation plays must not overrule each other unseen. */
void stage_check_orders(ImportRun *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->lists->count; i++) {
        Unit *unit = creature->lists->units[i];
        Error error;
        if (unit->sets_order && !keeps_order(run, unit, &error))
            run_refuse(run, unit, error.text);
    }
}

/* An id that is meant to be new, and is not, would replace the art of another creature. */
void stage_warn_of_other_name(ImportRun *run, CreaturePlan *creature)
{
    const Description *description = creature->description;
    bool has_changed = false;
    for (size_t i = 0; i < creature->lists->count; i++)
        has_changed |= creature->lists->units[i]->changed;
    Error absent;
    const Creature *known =
        tree_creature(run->original, &(Key){.subject = description->id}, &absent);
    if (has_changed && known && !strstr(known->folder, description->name) &&
        !strstr(description->name, known->id))
        report_add(run->report, LOG_WARNING,
                   "%s: the id %s is that of %s, so that creature is changed; for a new one, undo "
                   "and choose another id",
                   description->title, known->id, known->folder);
}

void stage_enrol_lists(ImportRun *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->lists->count; i++)
        run_enrol(run, creature->lists->units[i]);
}
