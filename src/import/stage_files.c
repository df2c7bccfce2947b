/* A creature's INIs and other files. */
#include "creature_stages.h"

#include "import/unit/kinds.h"

#include "creaturefs/base/path.h"

#include <string.h>

/* A file of a kind that the game takes in this folder was probably meant for it. */
static void warn_if_meant(ImportRun *run, const Unit *unit, const Node *folder)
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
static bool enrol_file(ImportRun *run, Unit *unit, Node *node)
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
void stage_save_settings(ImportRun *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->settings->count; i++) {
        Unit *unit = creature->settings->units[i];
        Node node = {0};
        if (enrol_file(run, unit, &node))
            run_save(run, unit, unit->format ? SAVE_PART : SAVE_WHOLE_IF_SOUND);
        else
            unit->is_done = true;
    }
}

void stage_retry_settings(ImportRun *run, CreaturePlan *creature)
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

/* A read-only file that the import itself has brought about only tells of other files. */
static bool only_informs(const ImportRun *run, const Unit *unit, const Node *node)
{
    Facts facts;
    Error told_by_its_save;
    return !unit->stamp && tree_stat(run->settled, node, &facts, &told_by_its_save) &&
           !facts.writable;
}

/* Pictures that were copied from another animation bring its sequence.ini, which is only stale. */
void stage_save_other_files(ImportRun *run, CreaturePlan *creature)
{
    for (size_t i = 0; i < creature->files->count; i++) {
        Unit *unit = creature->files->units[i];
        Node node = {0};
        if (!enrol_file(run, unit, &node) || unit->is_done)
            continue;
        bool is_order = strcmp(path_base(unit->path), "sequence.ini") == 0;
        if (is_order && only_informs(run, unit, &node))
            continue;
        const Unit *list = is_order ? list_beside(creature, unit) : NULL;
        if (list && (list->changed || creature->is_new) &&
            !unit_try(unit, run->original, true).changed)
            continue;
        bool is_whole = node.kind && node.kind->style == SAVED_AS_BYTES;
        run_save(run, unit, is_whole ? SAVE_WHOLE : SAVE_PART);
    }
}
