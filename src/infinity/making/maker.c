#include "maker.h"
#include "cloning.h"
#include "new_names.h"
#include "planning.h"
#include "slot_text.h"
#include "spots.h"
#include "workshop.h"

#include "infinity/source/key_source.h"
#include "infinity/source/marks.h"

#include <string.h>

/* Places */

/* Pictures of a mirrored side are of use where those of the stored side are not given. */
static bool is_passed_over(const Spots *spots, const Spot *spot, const Recipe *recipe)
{
    const Spot *stored = spots_find(spots, spot->action, spot->place.drawn_side);
    return spot->place.mirrored && recipe_animation(recipe, stored->action, stored->orientation);
}

static bool add_places(Tree *tree, const Body *body, const Recipe *recipe, Places *places,
                       Error *error)
{
    SCOPED Spots *spots = body_spots(tree, body, error);
    for (size_t i = 0; spots && i < spots->count; i++) {
        const Spot *spot = &spots->items[i];
        APPEND(places, places->places, places->count) = (Place){
            spot->action, spot->orientation, .is_mirror = is_passed_over(spots, spot, recipe)};
    }
    return spots != NULL;
}

static bool list_places(Tree *tree, const Recipe *recipe, Places *places, Error *error)
{
    if (recipe->creature)
        return add_places(tree, recipe->creature->detail, recipe, places, error);
    SCOPED Blueprint *blueprint = blueprint_read(tree, recipe, error);
    return blueprint && add_places(tree, blueprint->body, recipe, places, error);
}

/* The classic games */

/* An installed game whose archives have no slot INI. Of a mod's folder alone we cannot tell. */
static bool is_classic_game(Store *store, const Strings *names)
{
    if (store_marks(store, NULL) & MARK_ENHANCED)
        return false;
    bool has_archives = false;
    for (size_t i = 0; i < names->count; i++) {
        if (has_archives && !is_slot_ini(names->items[i]))
            continue;
        const Source *source = store_source_of(store, names->items[i]);
        if (!source || source->kind != &key_source)
            continue;
        if (is_slot_ini(names->items[i]) && strcmp(names->items[i], "RESDATA.INI") != 0)
            return false;
        has_archives = true;
    }
    return has_archives;
}

static bool tell_of_slot(Tree *tree, const Blueprint *blueprint, const Recipe *recipe, Save *save,
                         Error *error)
{
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    unsigned number = blueprint->numbers[0];
    recipe_note(recipe, "its slot is %04X: give a CRE file that number as its animation", number);
    if (is_classic_game(tree->store, names))
        save_warn(save,
                  "a classic game reads no slot INI, so it will not show %s unless the id is a "
                  "prefix that it already knows for %s, under that prefix's own slot. The Enhanced "
                  "Editions read %s, and GemRB needs a row in avatars.2da",
                  blueprint->prefix, blueprint->slot->scheme->name, slot_ini_name(number));
    return true;
}

/* Making */

static bool add_animations(Tree *tree, const Body *body, Recipe *recipe, PlanKind kind, Save *save,
                           Error *error)
{
    SCOPED Orders *orders = plan_orders(tree, body, recipe, kind, error);
    return orders && carry_out_orders(tree, orders, recipe->folder, save, error);
}

/* The game finds Planescape's files by the slot's keys, and not by their names. */
static void list_planescape_files(Tree *tree, const Blueprint *blueprint)
{
    const Scheme *scheme = blueprint->slot->scheme;
    blueprint->slot->prefix = NULL;
    for (size_t i = 0; i < scheme->move_count && scheme->moves[i].whole; i++) {
        Name file = spell_new_file(scheme->moves[i].whole, (Spelling){.prefix = blueprint->prefix});
        if (store_version(tree->store, file))
            blueprint->slot->action_files[i] = name_stem(file);
    }
}

static bool create_from_pictures(Tree *tree, const Blueprint *blueprint, Recipe *recipe, Save *save,
                                 Error *error)
{
    const Body *body = blueprint->body;
    PlanKind kind = body->art.files->count ? PLAN_EXTEND : PLAN_NEW;
    if (!add_animations(tree, body, recipe, kind, save, error))
        return false;
    if (!body->layout)
        list_planescape_files(tree, blueprint);
    return write_slot_inis(tree, blueprint, save, error);
}

static bool create_from_like(Tree *tree, Blueprint *blueprint, Recipe *recipe, Save *save,
                             Error *error)
{
    if (!clone_files(tree, blueprint, recipe, save, error))
        return false;
    if (recipe->animation_count) {
        const Strings *names = store_names(tree->store, error);
        if (!names)
            return false;
        SCOPED Body *copy = body_survey(tree->store, names, blueprint->slot, blueprint->prefix);
        if (!add_animations(tree, copy, recipe, PLAN_COPY, save, error))
            return false;
    }
    if (!blueprint->like->layout)
        list_planescape_files(tree, blueprint);
    return write_slot_inis(tree, blueprint, save, error);
}

static bool create(Tree *tree, Recipe *recipe, Save *save, Error *error)
{
    SCOPED Blueprint *blueprint = blueprint_read(tree, recipe, error);
    if (!blueprint)
        return false;
    bool is_made = blueprint->like ? create_from_like(tree, blueprint, recipe, save, error)
                                   : create_from_pictures(tree, blueprint, recipe, save, error);
    return is_made && tell_of_slot(tree, blueprint, recipe, save, error);
}

static bool extend(Tree *tree, Recipe *recipe, Save *save, Error *error)
{
    return add_animations(tree, recipe->creature->detail, recipe, PLAN_EXTEND, save, error);
}

/* A slot INI in a creature's folder that is not yet the creature's, as in a rebuilt export. */
static bool read_slot_ini(Tree *tree, const Creature *creature, const Item *item, Save *save,
                          Error *error)
{
    Name name = name_of_resource(bytes_of_text(item->name));
    if (!store_version(tree->store, name))
        return slots_check_edit(name, save->content, bytes_of_text(""), error) &&
               save_put(save, name, blob_copy(save->content), error);
    SCOPED Blob *stored = store_read(tree->store, name, error);
    return stored && (bytes_equal(bytes_of(stored), save->content) ||
                      FAIL(error, EEXIST,
                           "the game's %s is no slot of %s; to replace it, put this "
                           "file into _files/",
                           name, creature->id));
}

static const SourceFormat creature_formats[] = {
    {"[0-9a-f][0-9a-f][0-9a-f][0-9a-f].ini", .read = read_slot_ini},
    {0},
};

const Maker infinity_maker = {list_places, create, extend, .creature_formats = creature_formats,
                              .clones_copied_exports = true};
