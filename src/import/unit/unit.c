#include "unit.h"

#include "import/input/scan.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

void units_include(Units *units, Unit *unit)
{
    APPEND(units, units->units, units->count) = unit;
}

Unit *units_add(Units *units, Unit unit)
{
    Unit *added = object_adopt(units, NEW(Unit));
    *added = unit;
    added->path = object_adopt(added, text_format("%s", unit.path));
    object_adopt(added, hold(unit.strip));
    units_include(units, added);
    return added;
}

char *unit_path(const Unit *unit, Tree *tree, Error *error)
{
    if (!unit->owner)
        return hold(unit->path);
    const Creature *creature = tree_creature(tree, &(Key){.subject = unit->owner->id}, error);
    return creature ? path_join(creature->folder, unit->path) : NULL;
}

Answer unit_find(const Unit *unit, Tree *tree, Node *node, Error *error)
{
    SCOPED char *path = unit_path(unit, tree, error);
    return path ? tree_find(tree, path, node, error) : error_answer(error);
}

bool unit_meet_original(Unit *unit, Tree *original, Error *error)
{
    unit->was_served = object_alloc(unit, unit->strip ? unit->strip->count : 1, sizeof(bool));
    Answer answer = unit->kind->compare(unit, original, unit->was_served, error);
    unit->is_done = unit->is_served = answer == FOUND;
    return answer != UNREADABLE && unit->kind->stamp(unit, original, &unit->stamp, error);
}

/* Saving */

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

void attempt_note(Attempt *attempt, const SaveRequest *request, const char *path,
                  const Error *error)
{
    attempt->changed |= request->changed;
    attempt->difference += request->difference;
    if (!error)
        return;
    const char *rest = after(error->text, request->path);
    const char *cause = rest ? after(rest, ": ") : NULL;
    const char *inner = cause ? after(cause, path) : NULL;
    /* A cause may name the file itself, or one inside the folder. */
    if (inner && (*inner == ':' || *inner == '/'))
        report_add(attempt->report, LOG_REFUSED, "%s", cause);
    else if (rest)
        report_add(attempt->report, LOG_REFUSED, "%s%s", path, rest);
    else
        report_fault(attempt->report, error);
}

void attempt_edit(Attempt *attempt, const char *path, Bytes content, ChangeEdit edit, void *context)
{
    Error error;
    SaveRequest request = {.path = path, .content = content};
    bool is_saved = change_edit(attempt->change, &request, edit, context, &error);
    attempt_note(attempt, &request, path, is_saved ? NULL : &error);
}

Trial unit_try(Unit *unit, Tree *tree, bool is_original)
{
    SCOPED Change *change = change_begin(tree);
    SCOPED Report *report = report_new();
    Attempt attempt = {change, is_original, .report = report};
    unit->kind->save(unit, &attempt);
    return (Trial){!report->fault_count, attempt.changed, attempt.difference};
}

/* Refreshing */

bool refresh_keep(Refresh *refresh, const Item *file, Error *error)
{
    SCOPED Blob *content = item_read(file, error);
    if (!content)
        return false;
    SCOPED char *kept =
        store_shelve(refresh->tree->store, "replaced", file->path, bytes_of(content), error);
    if (!kept)
        return FAIL_IN(error, "%s: it cannot be kept in the history", file->path);
    if (refresh->kept++ < MOST_NAMED_AS_KEPT)
        report_add(refresh->report, LOG_NOTICE,
                   "%s no longer matches the game; yours is kept as %s", file->path, kept);
    return true;
}

bool refresh_write(Refresh *refresh, const Unit *unit, const char *path, const Blob *content,
                   Error *error)
{
    bool is_written = content ? scan_write(unit->item, path, bytes_of(content), error)
                              : scan_remove(unit->item, path, error);
    refresh->count += is_written;
    return is_written;
}
