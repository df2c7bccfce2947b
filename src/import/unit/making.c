#include "making.h"
#include "frames.h"
#include "kinds.h"

#include "import/input/workings.h"

#include <string.h>

const Creature *creature_named(Tree *tree, const char *name, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return NULL;
    const Creature *creature = map_get(catalogue->by_id, key_of(id_from(name)));
    if (!creature)
        creature = map_get(catalogue->by_folder, key_of(name_for_tree(bytes_of_text(name), false)));
    if (!creature)
        creature = map_get(catalogue->by_folder, key_of(id_from(name)));
    if (creature)
        return creature;
    SCOPED Strings *names = NEW(Strings);
    for (size_t i = 0; i < catalogue->count; i++) {
        APPEND(names, names->items, names->count) = catalogue->creatures[i]->folder;
        APPEND(names, names->items, names->count) = catalogue->creatures[i]->id;
    }
    return FAIL_NULL(error, ENOENT, "the game has no creature %s%s", name, suggestion(name, names));
}

/* With no animations yet. What only serves to make a creature is left out for one that exists. */
static Recipe *recipe_for(Tree *tree, const Description *description, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return NULL;
    if (!tree->game->maker)
        return FAIL_NULL(error, ENOTSUP, "creatures and actions of %s cannot be made here",
                         tree->game->title);
    SCOPED Recipe *recipe = recipe_new(description->title);
    object_adopt(recipe, hold(catalogue));
    recipe->name = description->name;
    recipe->id = description->id;
    recipe->folder = description->folder;
    recipe->creature = map_get(catalogue->by_id, key_of(description->id));
    if (recipe->creature)
        return hold(recipe);
    recipe->scheme = description->scheme;
    recipe->slots = description->slots;
    recipe->slot_count = description->slot_count;
    if (description->like) {
        recipe->like = creature_named(tree, description->like, error);
        if (!recipe->like)
            return NULL;
    }
    return hold(recipe);
}

/* Places */

static Places *places_of(Tree *tree, const Recipe *recipe, Error *error)
{
    SCOPED Places *places = NEW(Places);
    return tree->game->maker->list_places(tree, recipe, places, error) ? hold(places) : NULL;
}

Places *making_places(Tree *tree, const Description *description, Error *error)
{
    SCOPED Recipe *recipe = recipe_for(tree, description, error);
    return recipe ? places_of(tree, recipe, error) : NULL;
}

const Place *places_find(const Places *places, Name action, Name orientation)
{
    for (size_t i = 0; i < places->count; i++)
        if (places->places[i].action == action && places->places[i].orientation == orientation)
            return &places->places[i];
    return NULL;
}

/* The orientations of an action, or for NULL the actions. */
static Strings *list_choices(const Places *places, Name action)
{
    Strings *choices = NEW(Strings);
    SCOPED Map *seen = map_new();
    for (const Place *place = places->places; place < places->places + places->count; place++) {
        Name choice = action ? place->orientation : place->action;
        if ((action && place->action != action) || map_get(seen, key_of(choice)))
            continue;
        map_put(seen, key_of(choice), choice);
        APPEND(choices, choices->items, choices->count) = choice;
    }
    return choices;
}

static void refuse_place(const Places *places, const Animation *animation, Report *report)
{
    SCOPED Strings *orientations = list_choices(places, animation->action);
    SCOPED Strings *choices = orientations->count ? hold(orientations) : list_choices(places, NULL);
    const char *kind = orientations->count ? "orientation" : "action";
    Name word = orientations->count ? animation->orientation : animation->action;
    SCOPED Blob *hint = blob_copy(bytes_of_text(suggestion(word, choices)));
    for (size_t i = 0, listed = hint->size ? 0 : choices->count; i < listed; i++)
        blob_printf(hint, "%s%s", i ? ", " : ", only ", choices->items[i]);
    report_add(report, LOG_REFUSED, "%s: this kind of creature has no %s %s%s", animation->path,
               kind, word, blob_text(hint));
}

static bool has_place(const Recipe *recipe, const Places *places, const Animation *animation,
                      Report *report)
{
    const Place *place = places_find(places, animation->action, animation->orientation);
    if (!place)
        refuse_place(places, animation, report);
    else if (place->is_mirror)
        recipe_note(recipe, "%s/%s is passed over, since the game mirrors the other side there",
                    animation->action, animation->orientation);
    else if (place->most_steps && animation->count > place->most_steps)
        report_add(report, LOG_REFUSED, "%s: it has %zu pictures, and the game plays at most %zu",
                   animation->path, animation->count, place->most_steps);
    else
        return true;
    return false;
}

/* Giving */

/* An object. */
typedef struct {
    const Description *description;
    const Units *units;
    Report *report;
    Recipe *recipe;
} Offer;

static void add_animations(const Offer *offer)
{
    Recipe *recipe = offer->recipe;
    for (size_t i = 0; i < offer->units->count; i++) {
        const Unit *unit = offer->units->units[i];
        const Animation *other = recipe_animation(recipe, unit->action, unit->orientation);
        if (other) {
            report_add(offer->report, LOG_REFUSED, "%s: %s gives %s/%s too; keep one of them",
                       unit->item->path, other->path, unit->action, unit->orientation);
            continue;
        }
        APPEND(recipe, recipe->animations, recipe->animation_count) =
            (Animation){unit->action,       unit->orientation,    unit->item->path,
                        unit->strip->count, .strip = unit->strip, .workings = recipe->workings};
    }
}

static bool keep_placed(Tree *tree, const Offer *offer, Error *error)
{
    Recipe *recipe = offer->recipe;
    SCOPED Places *places = places_of(tree, recipe, error);
    if (!places)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < recipe->animation_count; i++)
        if (has_place(recipe, places, &recipe->animations[i], offer->report))
            recipe->animations[kept++] = recipe->animations[i];
    recipe->animation_count = kept;
    return true;
}

/* An export of a mod may have a creature's settings and none of its pictures. */
static bool has_own_file(const Maker *maker, const Recipe *recipe)
{
    for (const SourceFormat *format = maker->creature_formats; format && format->pattern; format++)
        if (recipe->folder && item_find(recipe->folder, format->pattern))
            return true;
    return false;
}

static bool make(Save *save, void *context, Error *error)
{
    Offer *offer = context;
    Tree *tree = save->working;
    Recipe *recipe = offer->recipe =
        object_adopt(offer, recipe_for(tree, offer->description, error));
    if (!recipe)
        return false;
    add_animations(offer);
    size_t faults = offer->report->fault_count;
    if (!keep_placed(tree, offer, error))
        return false;
    if (!recipe->animation_count && (recipe->creature || offer->report->fault_count != faults))
        return true;
    if (recipe->creature)
        return tree->game->maker->extend(tree, recipe, save, error);
    if (!recipe->animation_count && !recipe->like && !has_own_file(tree->game->maker, recipe))
        return FAIL(error, EINVAL,
                    "a new creature needs pictures in default/ACTION/ORIENTATION/, or a line like= "
                    "in its creature.ini");
    return tree->game->maker->create(tree, recipe, save, error) &&
           tree_creature(tree, &(Key){.subject = recipe->id}, error);
}

static bool is_left_over(const Recipe *recipe, const Unit *unit)
{
    const Animation *animation = recipe_animation(recipe, unit->action, unit->orientation);
    return animation && !animation->is_taken;
}

void making_give(const Description *description, const Units *units, Attempt *attempt)
{
    SCOPED Offer *offer = NEW(Offer);
    *offer = (Offer){description, units, .report = attempt->report};
    size_t faults = attempt->report->fault_count;
    attempt_edit(attempt, description->title, (Bytes){0}, make, offer);
    bool has_failed = attempt->report->fault_count != faults;
    for (size_t i = 0; i < units->count; i++) {
        Unit *unit = units->units[i];
        if (has_failed)
            strip_list_faults(unit->strip, 0, attempt->report);
        unit->is_done = has_failed || !is_left_over(offer->recipe, unit);
        unit->changed = !has_failed && attempt->changed &&
                        recipe_animation(offer->recipe, unit->action, unit->orientation);
    }
    if (!has_failed && attempt->changed) {
        recipe_note_filled(offer->recipe);
        report_take(attempt->report, offer->recipe->workings->notes);
    }
}

/* A trial must leave the unit as it is, so the game gets a copy. */
static void save_alone(Unit *unit, Attempt *attempt)
{
    Unit copy = *unit, *only = &copy;
    making_give(unit->owner, &(Units){&only, 1}, attempt);
}

const UnitKind making_unit = {frames_compare, frames_stamp, save_alone, frames_refresh, false};
