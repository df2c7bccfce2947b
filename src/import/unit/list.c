/* A row of pictures as an animation's new list. */
#include "frames.h"
#include "kinds.h"

#include <string.h>

/* An object: lists that are saved together, so that a picture may move from one to another. */
typedef struct {
    const Units *units;
    Attempt *attempt;
    PictureList *lists; /* one for each unit */
    size_t *old_counts;
    bool is_heard; /* the save's faults are in the report already */
} Giving;

static Picture *give_picture(void *strip, size_t step, Error *error)
{
    return strip_picture(strip, step, error);
}

/* The cause of a picture that cannot be read names it already. */
static void hear_fault(void *context, const Error *fault)
{
    Giving *giving = context;
    giving->is_heard = true;
    const char *text = fault->text, *cause = strstr(text, ": ");
    if (cause && strncmp(text, cause + 2, (size_t)(cause + 2 - text)) == 0)
        text = cause + 2;
    report_add(giving->attempt->report, LOG_REFUSED, "%s", text);
}

static const char **names_of(const Strip *strip)
{
    const char **names = object_new(strip->count * sizeof *names);
    for (size_t step = 0; step < strip->count; step++)
        names[step] = strip->files ? strip->files[step]->path : strip->item->path;
    return names;
}

/* An animation of the body need not have steps yet. */
static bool find_folder(const Unit *unit, Tree *tree, PictureList *list, size_t *count,
                        Error *error)
{
    SCOPED Sequence *sequence = frames_sequence(unit, tree, &list->folder, error);
    if (sequence) {
        *count = sequence->step_count;
        if (unit->strip->files && !unit->strip->ground.is_given)
            list->served = sequence->canvas;
        return true;
    }
    Error cause = *error;
    Answer answer = ABSENT;
    if (error_answer(error) == ABSENT && unit->action)
        answer = tree_find_animation(tree, unit->owner->id, unit->action, unit->orientation,
                                     &list->folder, error);
    if (answer == ABSENT)
        *error = cause;
    return answer == FOUND;
}

static bool prepare_list(Giving *giving, size_t number, Tree *tree, Error *error)
{
    Unit *unit = giving->units->units[number];
    const Strip *strip = unit->strip;
    if (!unit->outcomes)
        unit->outcomes = object_alloc(unit, strip->count, sizeof *unit->outcomes);
    PictureList *list = &giving->lists[number];
    *list =
        (PictureList){.name = unit->item->path,
                      .count = strip->count,
                      .picture = give_picture,
                      .context = (void *)strip,
                      .step_names = object_adopt(giving, names_of(strip)),
                      .unchanged = giving->attempt->is_against_original ? unit->was_served : NULL,
                      .outcomes = unit->outcomes};
    return find_folder(unit, tree, list, &giving->old_counts[number], error) ||
           FAIL_IN(error, "%s", unit->item->path);
}

/* Numbers with a gap do no harm where the list changes nothing. */
static bool judge_length(Giving *giving, size_t number, Save *save, Error *error)
{
    const Unit *unit = giving->units->units[number];
    size_t old_count = giving->old_counts[number], count = unit->strip->count;
    if (count < old_count)
        save_warn(save, "%s: the animation is shortened from %zu steps to %zu", unit->item->path,
                  old_count, count);
    return !old_count || (!giving->lists[number].changed && count == old_count) ||
           frames_check_numbers(unit, old_count, error);
}

static bool give_lists(Save *save, void *context, Error *error)
{
    Giving *giving = context;
    size_t count = giving->units->count;
    for (size_t i = 0; i < count; i++)
        if (!prepare_list(giving, i, save->shown, error))
            return false;
    bool are_files = giving->units->units[0]->strip->files;
    PictureLists lists = {giving->lists, count, are_files, hear_fault, giving};
    bool is_saved = save_picture_lists(save->shown, &lists, save, error);
    if (!is_saved)
        hear_fault(giving, error);
    for (size_t i = 0; i < count; i++) {
        if (!judge_length(giving, i, save, error)) {
            hear_fault(giving, error);
            is_saved = false;
        }
    }
    return is_saved;
}

void lists_save(const Units *units, Attempt *attempt)
{
    SCOPED Giving *giving = NEW(Giving);
    *giving = (Giving){units, attempt, object_alloc(giving, units->count, sizeof(PictureList)),
                       .old_counts = object_alloc(giving, units->count, sizeof(size_t))};
    Error error;
    SaveRequest request = {.path = units->units[0]->owner->title};
    bool is_saved = change_edit(attempt->change, &request, give_lists, giving, &error);
    attempt_note(attempt, &request, request.path, is_saved || giving->is_heard ? NULL : &error);
    for (size_t i = 0; is_saved && i < units->count; i++)
        units->units[i]->changed |= giving->lists[i].changed;
}

/* A trial must leave the unit as it is. */
static void save_list(Unit *unit, Attempt *attempt)
{
    bool had_changed = unit->changed;
    lists_save(&(Units){&unit, 1}, attempt);
    unit->changed = had_changed;
}

const UnitKind list_unit = {frames_compare, frames_stamp, save_list, frames_refresh, true};
