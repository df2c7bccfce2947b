/* A file that holds much comes before one that holds a part of it, so that each builds on those
 * before: resources, sprite files, new creatures, their settings, and last their animations. */
#include "stages.h"

#include "import/unit/frames.h"
#include "import/unit/kinds.h"
#include "import/unit/making.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/path.h"

#include <string.h>

static void save_all(Run *run, const Units *units, SaveMode mode)
{
    for (size_t i = 0; i < units->count; i++) {
        run_enrol(run, units->units[i]);
        run_save(run, units->units[i], mode);
    }
    run_settle(run);
}

/* Sprite files */

static bool has_sprite(const Tree *tree, const char *folder)
{
    return store_version(tree->store, name_of(path_base(folder)));
}

/* Where the sprite could not be made, that is the one fault. A new one that has no palette of its
 * own takes nothing from its palette.gpl but the meaning of its pictures' indices. */
static bool is_of_use(const Run *run, const Unit *unit)
{
    SCOPED char *folder = path_parent(unit->path);
    if (has_sprite(run->original, folder) || !has_sprite(run->settled, folder))
        return has_sprite(run->settled, folder);
    Node node;
    Error told_by_its_save;
    Answer answer = unit_find(unit, run->settled, &node, &told_by_its_save);
    return answer == UNREADABLE || (answer == FOUND && node.kind->save);
}

static void save_files_of_sprites(Run *run, const Units *units)
{
    SCOPED Units *useful = NEW(Units);
    for (size_t i = 0; i < units->count; i++)
        if (is_of_use(run, units->units[i]))
            units_include(useful, units->units[i]);
    save_all(run, useful, SAVE_PART);
}

static void save_sprites(Run *run)
{
    const Plan *plan = run->plan;
    SCOPED Units *painted = NEW(Units);
    for (size_t i = 0; i < plan->sprites->count; i++) {
        Unit *unit = plan->sprites->units[i];
        Attempt attempt = run_attempt(run);
        sprite_start(unit, &attempt);
        if (unit->strip->count && has_sprite(run->change->working, unit->path))
            units_include(painted, unit);
    }
    run_settle(run);
    save_files_of_sprites(run, plan->palettes);
    save_all(run, painted, SAVE_PART);
    save_files_of_sprites(run, plan->sprite_settings);
    for (size_t i = 0; i < painted->count; i++) {
        Attempt attempt = run_attempt(run);
        if (painted->units[i]->changed)
            sprite_shorten(painted->units[i], &attempt);
    }
    run_settle(run);
}

/* New creatures */

static void create(Run *run, CreaturePlan *creature)
{
    SCOPED Units *body = NEW(Units);
    for (size_t i = 0; i < creature->lists->count; i++)
        if (creature->lists->units[i]->action)
            units_include(body, creature->lists->units[i]);
    progress_show(run->progress, "making a creature", 0, 0);
    Attempt attempt = run_attempt(run);
    making_give(creature->description, body, &attempt);
}

/* A list that the game took agrees with it, until something else changes its animation. */
static void note_taken(Run *run, Unit *unit)
{
    Error error;
    if (!frames_stamp(unit, run->settled, &unit->stamp, &error))
        run_refuse(run, unit, error.text);
    SCOPED Sequence *sequence = frames_sequence(unit, run->settled, NULL, &error);
    if (!sequence || sequence->why_read_only)
        unit->kind = &making_unit;
}

static void note_all_taken(Run *run, const Units *lists)
{
    for (size_t i = 0; i < lists->count; i++)
        if (lists->units[i]->is_done && lists->units[i]->changed)
            note_taken(run, lists->units[i]);
}

/* Those with like= come second, since they may be like one of the first. A creature that could not
 * be made has no more faults to give. */
static void create_all(Run *run)
{
    Plan *plan = run->plan;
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

/* A creature's files */

/* A file of a kind that the game takes in this folder was probably meant for it. */
static void warn_if_meant(Run *run, const Unit *unit, const Node *folder)
{
    Error unknown;
    SCOPED Listing *listing = tree_list(run->settled, folder, &unknown);
    SCOPED Blob *names = blob_new();
    for (size_t i = 0; listing && i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        if (entry->node.kind->save && has_extension(entry->name, name_extension(unit->path)))
            blob_printf(names, "%s%s", names->size ? ", " : "", entry->name);
    }
    if (names->size)
        report_add(run->report, LOG_WARNING, "%s: it is passed over; the game has only %s there",
                   unit->item->path, blob_text(names));
}

/* False for a file that means nothing to the game. */
static bool enrol_file(Run *run, Unit *unit, Node *node)
{
    Error error;
    Node folder;
    SCOPED char *above = path_parent(unit->path);
    Answer answer = unit_find(&(Unit){.path = strchr(unit->path, '/') ? above : "", unit->owner},
                              run->settled, &folder, &error);
    bool has_folder = answer == FOUND && folder.kind->type == NODE_FOLDER;
    if (has_folder)
        answer =
            tree_find_target(run->settled, &folder, path_base(unit->path), NODE_FILE, node, &error);
    if (answer == UNREADABLE) {
        run_refuse(run, unit, error.text);
        return false;
    }
    const Maker *maker = run->original->game->maker;
    if (answer == ABSENT && maker && !strchr(unit->path, '/'))
        unit->format = format_of(maker->creature_formats, unit->item);
    if (unit->format) {
        unit->kind = &format_unit;
    } else if (!has_folder || answer != FOUND) {
        if (has_folder)
            warn_if_meant(run, unit, &folder);
        return false;
    }
    run_enrol(run, unit);
    return true;
}

/* One that fails now may only lack the frames that the lists will add. */
static void save_settings(Run *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->settings->count; i++) {
        Unit *unit = creature->settings->units[i];
        Node node;
        if (enrol_file(run, unit, &node))
            run_save(run, unit, unit->format ? SAVE_PART : SAVE_WHOLE_IF_SOUND);
        else
            unit->is_done = true;
    }
}

static void retry_settings(Run *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->settings->count; i++)
        run_save(run, creature->settings->units[i], SAVE_WHOLE);
}

static Unit *list_beside(const CreaturePlan *creature, const Unit *file)
{
    SCOPED char *folder = path_parent(file->path);
    for (size_t i = 0; i < creature->lists->count; i++)
        if (strcmp(creature->lists->units[i]->path, folder) == 0)
            return creature->lists->units[i];
    return NULL;
}

/* Pictures that were copied from another animation bring its sequence.ini, which is only stale. */
static void save_other_files(Run *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->files->count; i++) {
        Unit *unit = creature->files->units[i];
        Node node;
        if (!enrol_file(run, unit, &node) || unit->is_done)
            continue;
        bool is_order = strcmp(path_base(unit->path), "sequence.ini") == 0;
        const Unit *list = is_order ? list_beside(creature, unit) : NULL;
        if (list && (list->changed || creature->is_new) &&
            !unit_try(unit, run->original, true).changed)
            continue;
        run_save(run, unit, node.kind->style == SAVED_AS_BYTES ? SAVE_WHOLE : SAVE_PART);
    }
}

/* Animations */

static bool changes_order(const Unit *unit, Tree *before)
{
    for (size_t step = 0; step < unit->strip->count; step++)
        if (unit->outcomes[step].fate == STEP_MOVED || unit->outcomes[step].fate == STEP_ADDED)
            return true;
    Error absent;
    SCOPED Sequence *sequence = frames_sequence(unit, before, NULL, &absent);
    return !sequence || sequence->step_count != unit->strip->count;
}

static void give_lists(Run *run, const Units *lists)
{
    run_save_lists(run, lists);
    for (size_t i = 0; i < lists->count; i++) {
        Unit *unit = lists->units[i];
        unit->sets_order |= unit->changed && unit->outcomes && changes_order(unit, run->settled);
    }
}

/* The settings of a new creature may have been copied from another, with its frame numbers. Its
 * pictures have the last word. */
static void reopen_overruled(Run *run, Unit *unit)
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

static void save_lists(Run *run, CreaturePlan *creature)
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

static bool can_be_made(Run *run, const Unit *unit)
{
    Error no;
    SCOPED Places *places = unit->action ? making_places(run->settled, unit->owner, &no) : NULL;
    return places && places_find(places, unit->action, unit->orientation);
}

/* Whether the game is to be given pictures that it shows read only. */
static bool judge_read_only(Run *run, Unit *unit, const Sequence *sequence)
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
static void extend(Run *run, CreaturePlan *creature)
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

static void save_left_over_lists(Run *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->lists->count; i++)
        if (!creature->lists->units[i]->is_done)
            give_lists(run, &(Units){&creature->lists->units[i], 1});
}

static bool keeps_order(Run *run, Unit *unit, Error *error)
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
static void check_orders(Run *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->lists->count; i++) {
        Unit *unit = creature->lists->units[i];
        Error error;
        if (unit->sets_order && !keeps_order(run, unit, &error))
            run_refuse(run, unit, error.text);
    }
}

/* An id that is meant to be new, and is not, would replace the art of another creature. */
static void warn_of_other_name(Run *run, CreaturePlan *creature)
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

static void enrol_lists(Run *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->lists->count; i++)
        run_enrol(run, creature->lists->units[i]);
}

static void for_each_creature(Run *run, void (*stage)(Run *run, CreaturePlan *creature))
{
    for (size_t i = 0; i < run->plan->creature_count; i++)
        stage(run, run->plan->creatures[i]);
    run_settle(run);
}

void stages_run(Run *run, const Item *top)
{
    static void (*const after_creation[])(Run * run, CreaturePlan * creature) = {
        save_settings,  save_lists,       extend,       save_left_over_lists, check_orders,
        retry_settings, save_other_files, check_orders, warn_of_other_name};
    run->plan = object_adopt(run, plan_resources(run->original, top, run->report));
    save_all(run, run->plan->resources, SAVE_WHOLE);
    save_sprites(run);
    plan_creatures(run->plan, run->settled);
    for_each_creature(run, enrol_lists);
    create_all(run);
    for (size_t i = 0; i < COUNT_OF(after_creation); i++)
        for_each_creature(run, after_creation[i]);
}
