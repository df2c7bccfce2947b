/* Units that are one file of the tree, or that a game reads in its own way. */
#include "kinds.h"

#include "creaturefs/base/text.h"

#include <string.h>

/* A file of the tree */

static Blob *read_served(const Unit *unit, Tree *tree, Error *error)
{
    Node node;
    Answer answer = unit_find(unit, tree, &node, error);
    if (answer == UNREADABLE)
        return NULL;
    if (answer != FOUND || node.kind->type != NODE_FILE)
        return FAIL_NULL(error, ENOENT, "%s: the game has no such file", unit->item->path);
    return tree_read(tree, &node, error);
}

/* Git and editors change line ends unasked, also in files that are read only. */
static bool is_same_text(const char *name, const Blob *one, const Blob *other)
{
    if (!has_extension(name, "INI") && !has_extension(name, "GPL"))
        return false;
    Error no_text;
    SCOPED char *a = text_decode(bytes_of(one), &no_text),
                *b = text_decode(bytes_of(other), &no_text);
    return a && b && strcmp(a, b) == 0;
}

static Answer compare_file(const Unit *unit, Tree *tree, bool *served, Error *error)
{
    SCOPED Blob *shown = read_served(unit, tree, error);
    if (!shown)
        return error_answer(error);
    SCOPED Blob *given = item_read(unit->item, error);
    if (!given)
        return DAMAGED; /* Its save will say why. */
    bool is_same = bytes_equal(bytes_of(shown), bytes_of(given));
    if (served)
        *served = is_same;
    return is_same || is_same_text(unit->path, shown, given) ? FOUND : ABSENT;
}

static bool stamp_file(const Unit *unit, Tree *tree, uint64_t *stamp, Error *error)
{
    Node node;
    Facts facts;
    *stamp = 0;
    Answer answer = unit_find(unit, tree, &node, error);
    if (answer != FOUND)
        return answer != UNREADABLE;
    if (!tree_stat(tree, &node, &facts, error))
        return false;
    *stamp = facts.stamp | 1;
    return true;
}

static void save_file(Unit *unit, Attempt *attempt)
{
    Error error;
    SCOPED Blob *content = item_read(unit->item, &error);
    SCOPED char *path = content ? unit_path(unit, attempt->change->shown, &error) : NULL;
    if (!path) {
        report_fault(attempt->report, &error);
        return;
    }
    SaveRequest request = {.path = path, .content = bytes_of(content)};
    bool is_saved = change_save(attempt->change, &request, &error);
    attempt_note(attempt, &request, unit->item->path, is_saved ? NULL : &error);
}

static bool refresh_file(Unit *unit, Refresh *refresh, Error *error)
{
    Answer answer = compare_file(unit, refresh->tree, NULL, error);
    if (answer != ABSENT)
        return answer != UNREADABLE;
    SCOPED Blob *shown = read_served(unit, refresh->tree, error);
    if (!shown)
        return !is_unreadable(error);
    if (!*unit->was_served) {
        if (says_nothing(unit_try(unit, refresh->tree, false)))
            return true;
        if (!refresh_keep(refresh, unit->item, error))
            return false;
    }
    return refresh_write(refresh, unit, unit->item->path, shown, error);
}

const UnitKind file_unit = {compare_file, stamp_file, save_file, refresh_file, false};

/* A game's own form */

static Answer never_served(const Unit *unit, Tree *tree, bool *served, Error *error)
{
    (void)unit, (void)tree, (void)error;
    if (served)
        *served = false;
    return ABSENT;
}

/* Which resources it stands for is the game's secret, so any change may concern it. */
static bool stamp_format(const Unit *unit, Tree *tree, uint64_t *stamp, Error *error)
{
    (void)unit, (void)error;
    *stamp = store_generation(tree->store) | 1;
    return true;
}

static bool read_format(Save *save, void *context, Error *error)
{
    const Unit *unit = context;
    SCOPED const Creature *creature = NULL;
    if (unit->owner) {
        creature = hold(tree_creature(save->working, &(Key){.subject = unit->owner->id}, error));
        if (!creature)
            return false;
    }
    return unit->format->read(save->working, creature, unit->item, save, error);
}

static void save_format(Unit *unit, Attempt *attempt)
{
    Error error;
    const Item *item = unit->item;
    SCOPED Blob *content = item->is_folder ? blob_new() : item_read(item, &error);
    if (!content) {
        report_fault(attempt->report, &error);
        return;
    }
    size_t faults = attempt->report->fault_count;
    attempt_edit(attempt, item->path, bytes_of(content), read_format, unit);
    if (attempt->report->fault_count != faults) {
        SCOPED Strip *pictures = strip_of_folder(item, (Ground){0});
        strip_list_faults(pictures, 0, attempt->report);
    }
}

static bool refresh_format(Unit *unit, Refresh *refresh, Error *error)
{
    /* Once it is in the game, the tree has it. */
    if (unit->owner) {
        unit->kind = &file_unit;
        return refresh_file(unit, refresh, error);
    }
    return says_nothing(unit_try(unit, refresh->tree, false)) ||
           FAIL(error, ENOTSUP, "%s: only the game's own tools write this form", unit->item->path);
}

const UnitKind format_unit = {never_served, stamp_format, save_format, refresh_format, false};
