/* Filling in the actions and orientations that a game needs and the artist did not draw. */
#include "workings.h"

#include <stdlib.h>
#include <string.h>

bool recipe_gives_action(const Recipe *recipe, const char *action)
{
    for (size_t i = 0; i < recipe->animation_count; i++)
        if (strcmp(recipe->animations[i].action, action) == 0)
            return true;
    return false;
}

/* Actions */

/* An object: the actions that may stand in for one, nearest first. */
typedef struct {
    StandIn *candidates; /* only `from` and `last_step_only` count */
    size_t count;
} StandInSearch;

static void add_candidate(StandInSearch *search, const char *action, bool last_step_only)
{
    for (size_t i = 0; i < search->count; i++)
        if (strcmp(search->candidates[i].from, action) == 0)
            return;
    APPEND(search, search->candidates, search->count) = (StandIn){NULL, action, last_step_only};
}

static void add_stand_ins(StandInSearch *search, const StandIn *rows, StandIn of)
{
    for (const StandIn *row = rows; row->action; row++)
        if (strcmp(row->action, of.from) == 0)
            add_candidate(search, row->from, of.last_step_only || row->last_step_only);
}

static StandIn nearest_action(const Recipe *recipe, const StandIn *rows, const char *action)
{
    SCOPED StandInSearch *search = NEW(StandInSearch);
    add_candidate(search, action, false);
    for (size_t i = 0; i < search->count; i++) {
        if (recipe_gives_action(recipe, search->candidates[i].from))
            return search->candidates[i];
        add_stand_ins(search, rows, search->candidates[i]);
        if (i + 1 == search->count)
            add_stand_ins(search, rows, (StandIn){.from = "*"});
    }
    return (StandIn){.from = recipe->animations[0].action};
}

/* Orientations */

static int count_orientations(const FillRules *rules)
{
    int count = 0;
    while (rules->orientations[count])
        count++;
    return count;
}

static int place_of(const FillRules *rules, const char *orientation)
{
    int place = 0;
    while (rules->orientations[place] && strcmp(rules->orientations[place], orientation) != 0)
        place++;
    return place;
}

/* How far a given orientation, or its mirror image, is from the wanted one. A mirror image loses a
 * tie, since it puts the sword in the other hand. */
static int cost_of(const FillRules *rules, const char *given, bool is_mirrored, const char *wanted)
{
    int count = count_orientations(rules), from = place_of(rules, given);
    int distance = abs((is_mirrored ? count - from : from) - place_of(rules, wanted));
    if (rules->is_compass)
        distance = MIN(distance, count - distance);
    return 2 * distance + is_mirrored;
}

static Animation nearest_orientation(const Recipe *recipe, const FillRules *rules,
                                     const char *action, const char *orientation)
{
    Animation best = {0};
    int least = 0;
    for (size_t i = 0; i < recipe->animation_count; i++) {
        const Animation *given = &recipe->animations[i];
        if (strcmp(given->action, action) != 0)
            continue;
        for (int mirrored = 0; mirrored <= rules->is_compass; mirrored++) {
            int cost = cost_of(rules, given->orientation, mirrored, orientation);
            if (best.original && cost >= least)
                continue;
            least = cost;
            best = *given;
            best.original = given;
            best.is_mirrored = mirrored;
        }
    }
    return best;
}

const Animation *recipe_fill(Recipe *recipe, const FillRules *rules, const char *action,
                             const char *orientation)
{
    const Animation *given = recipe_animation(recipe, action, orientation);
    if (given || !recipe->animation_count)
        return given;
    StandIn stand_in = nearest_action(recipe, rules->stand_ins, action);
    Workings *workings = recipe->workings;
    Animation *filled = object_alloc(workings, 1, sizeof *filled);
    *filled = nearest_orientation(recipe, rules, stand_in.from, orientation);
    filled->action = name_of(action);
    filled->orientation = name_of(orientation);
    if (stand_in.last_step_only) {
        filled->first = filled->count - 1;
        filled->count = 1;
    }
    APPEND(workings, workings->filled, workings->filled_count) = filled;
    return filled;
}

/* Telling the user */

static Blob *list_orientations(const Workings *workings, Name action)
{
    Blob *list = blob_new();
    SCOPED Map *seen = map_new();
    for (size_t i = 0; i < workings->filled_count; i++) {
        const Animation *filled = workings->filled[i];
        if (filled->action != action || map_get(seen, key_of(filled->orientation)))
            continue;
        map_put(seen, key_of(filled->orientation), filled);
        blob_printf(list, "%s%s from %s%s", list->size ? ", " : "", filled->orientation,
                    filled->original->orientation, filled->is_mirrored ? " mirrored" : "");
    }
    return list;
}

void recipe_note_filled(const Recipe *recipe)
{
    const Workings *workings = recipe->workings;
    for (size_t i = 0; i < workings->filled_count; i++) {
        const Animation *filled = workings->filled[i], *original = filled->original;
        if (filled->action != original->action) {
            recipe_note(recipe, "filled in %s from %s%s", filled->action,
                        filled->count < original->count ? "the last step of " : "",
                        original->action);
            continue;
        }
        SCOPED Blob *list = list_orientations(workings, filled->action);
        recipe_note(recipe, "filled in %s: %s", filled->action, blob_text(list));
    }
}
