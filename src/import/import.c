#include "creaturefs/import/import.h"

#include "stages.h"

#include "import/input/scan.h"
#include "import/unit/kinds.h"
#include "import/unit/making.h"

#include "creaturefs/base/text.h"

/* Storing */

static bool check_faults(const ImportRun *run, Error *error)
{
    size_t count = run->report->fault_count;
    if (!count)
        return true;
    progress_clear(run->progress);
    report_log(run->report, true);
    return FAIL(error, EINVAL, "%zu %s, so nothing was changed", count,
                count == 1 ? "fault" : "faults");
}

static Blob *list_changes(const ImportRun *run, Error *error)
{
    SCOPED Strings *names = store_differences(run->change->working->store, error);
    Blob *list = names ? blob_new() : NULL;
    for (size_t i = 0; names && i < names->count; i++)
        blob_printf(list, "%s %s\n",
                    store_version(run->original->store, names->items[i]) ? "changed" : "added",
                    names->items[i]);
    return list;
}

static bool rehearse(Change *change, Error *error)
{
    if (!change_forecast(change, error))
        return false;
    for (size_t i = 0; i < change->warning_count; i++)
        log_line(LOG_WARNING, "%s", change->warnings[i]);
    return true;
}

static bool store(ImportRun *run, const char *title, const ImportOptions *options, Error *error)
{
    progress_show(run->progress, "storing", 0, 0);
    SCOPED Blob *changes = list_changes(run, error);
    if (!changes)
        return false;
    progress_clear(run->progress);
    report_log(run->report, false);
    if (changes->size &&
        !(options->is_dry_run ? rehearse(run->change, error)
                              : change_store(run->change, title, COMMIT_ALONE, error)))
        return false;
    blob_append(options->changes, changes->data, changes->size);
    return true;
}

/* Stale files */

/* Whether anything but a game's own forms has changed the game, without which those are not stale.
 */
static bool has_other_changes(const ImportRun *run)
{
    for (size_t i = 0; i < run->units->count; i++)
        if (run->units->units[i]->changed && run->units->units[i]->kind != &format_unit)
            return true;
    return false;
}

/* The units whose place in the game has changed. Stamps do not last through storing. */
static Units *list_suspects(const ImportRun *run, Error *error)
{
    SCOPED Units *suspects = NEW(Units);
    bool formats_count = has_other_changes(run);
    for (size_t i = 0; run->settled != run->original && i < run->units->count; i++) {
        Unit *unit = run->units->units[i];
        uint64_t stamp;
        if (!unit->kind->stamp(unit, run->settled, &stamp, error))
            return NULL;
        if (stamp != unit->stamp && (formats_count || unit->kind != &format_unit))
            units_include(suspects, unit);
    }
    return hold(suspects);
}

static void refresh_all(const ImportRun *run, const Units *suspects)
{
    SCOPED Report *report = report_new();
    Refresh refresh = {.tree = run->original, .report = report};
    for (size_t i = 0; i < suspects->count; i++) {
        Unit *unit = suspects->units[i];
        Error error;
        if (!unit->kind->refresh(unit, &refresh, &error))
            report_add(report, LOG_WARNING,
                       "%s. It no longer matches the game, so importing it again would take an "
                       "edit back",
                       error.text);
    }
    progress_clear(run->progress);
    report_log(report, false);
    if (refresh.kept > MOST_NAMED_AS_KEPT)
        log_line(LOG_NOTICE, "kept %zu more of your files in that folder",
                 refresh.kept - MOST_NAMED_AS_KEPT);
    if (refresh.count)
        log_line(LOG_NOTICE, "brought %zu other %s of %s up to date", refresh.count,
                 refresh.count == 1 ? "file" : "files", scan_title(run->plan->top));
}

/* The commands */

bool import_folder(Tree *tree, const char *folder, const ImportOptions *options, Error *error)
{
    SCOPED Progress *progress = progress_new(options->terminal);
    SCOPED Item *top = scan_folder(folder, progress, error);
    if (!top)
        return false;
    SCOPED ImportRun *run = run_new(tree, progress);
    stages_run(run, top);
    if (!check_faults(run, error))
        return false;
    if (!run->units->count && !run->plan->creature_count)
        report_add(run->report, LOG_WARNING,
                   "%s has nothing to import. It should be laid out like the mount, with a folder "
                   "for each creature, _sprites or _files",
                   folder);
    SCOPED Units *suspects = list_suspects(run, error);
    SCOPED char *title = text_format("import %s", scan_title(top));
    if (!suspects || !store(run, title, options, error))
        return false;
    if (!options->is_dry_run)
        refresh_all(run, suspects);
    return true;
}

bool import_clone(Tree *tree, const char *old, const char *id, const char *name,
                  const ImportOptions *options, Error *error)
{
    const Creature *like = creature_named(tree, old, error);
    if (!like)
        return false;
    Description description = {.name = name_for_tree(bytes_of_text(name ? name : id), false),
                               .id = id_from(id),
                               .like = like->id};
    description.title = description.name;
    if (!*description.name || !*description.id)
        return FAIL(error, EINVAL, "a clone needs an id and a name with letters or digits in them");
    const Creature *holder = tree_creature(tree, &(Key){.subject = description.id}, error);
    if (holder)
        return FAIL(error, EEXIST, "the id %s is taken, by %s", holder->id, holder->folder);
    if (is_unreadable(error))
        return false;
    SCOPED Progress *progress = progress_new(options->terminal);
    SCOPED ImportRun *run = run_new(tree, progress);
    Attempt attempt = run_attempt(run);
    making_give(&description, &(Units){0}, &attempt);
    SCOPED char *title = text_format("clone %s as %s", description.like, description.id);
    return check_faults(run, error) && store(run, title, options, error);
}

static size_t count_placed(Tree *tree, const CreaturePlan *creature, Report *report)
{
    Error error;
    SCOPED Places *places = making_places(tree, creature->description, &error);
    if (!places && tree->game->maker)
        report_add(report, LOG_REFUSED, "%s: %s", creature->description->title, error.text);
    size_t count = 0;
    for (size_t i = 0; places && i < creature->lists->count; i++) {
        const Unit *unit = creature->lists->units[i];
        count += places_find(places, unit->action, unit->orientation) != NULL;
    }
    return count;
}

bool import_count_fitting(Tree *tree, const char *folder, size_t *count, Strings *faults,
                          Error *error)
{
    SCOPED Progress *progress = progress_new(-1);
    SCOPED Item *top = scan_folder(folder, progress, error);
    if (!top)
        return false;
    SCOPED Report *report = report_new();
    SCOPED ImportPlan *plan = plan_resources(tree, top, report);
    plan_creatures(plan, tree);
    *count = plan->sprites->count + plan->resources->count;
    for (size_t i = 0; i < plan->creature_count; i++)
        *count += count_placed(tree, plan->creatures[i], report);
    for (size_t i = 0; tree->game->maker && i < report->count; i++)
        APPEND(faults, faults->items, faults->count) = object_adopt(
            faults, text_format("as %s: %s", tree->game->title, report->remarks[i].text));
    return true;
}
