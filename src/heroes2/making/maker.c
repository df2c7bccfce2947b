#include "maker.h"

#include "ironfist_sources.h"
#include "workshop.h"

#include "heroes2/creature/belongings.h"
#include "heroes2/format/sound.h"
#include "heroes2/view/view.h"

#include <string.h>

/* Places */

static void add_place(Places *places, const char *action, const char *orientation, size_t most)
{
    APPEND(places, places->places, places->count) =
        (Place){name_of(action), name_of(orientation), .most_steps = most};
}

/* A missile may have any angles, so only a few are offered besides those that are given. */
static void add_missile_places(const Recipe *recipe, Places *places)
{
    static const char *const offered[] = {"up-90", "up-45", "forward", "down-45", "down-90"};
    for (size_t i = 0; i < COUNT_OF(offered); i++)
        add_place(places, "missile", offered[i], 1);
    for (size_t i = 0; i < recipe->animation_count; i++) {
        const Animation *given = &recipe->animations[i];
        double angle;
        if (strcmp(given->action, "missile") == 0 && missile_angle(given->orientation, &angle))
            add_place(places, "missile", given->orientation, 1);
    }
}

static bool list_places(Tree *tree, const Recipe *recipe, Places *places, Error *error)
{
    (void)tree;
    if (!recipe->creature && !check_new_id(recipe->id, error))
        return false;
    if (recipe->slot_count)
        return FAIL(error, EINVAL, "slots= is for the Infinity Engine; take that line out");
    if (recipe->scheme && strcmp(recipe->scheme, "walker") != 0 &&
        strcmp(recipe->scheme, "flyer") != 0)
        return FAIL(error, EINVAL, "the scheme is walker or flyer, and not %s", recipe->scheme);
    for (size_t i = 0; heroes2_action(i); i++)
        for (const char *const *direction = heroes2_directions; *direction; direction++)
            if (list_named(heroes2_action(i), *direction))
                add_place(places, heroes2_action(i), *direction, FRM_LIST_SIZE);
    /* The walk that is served is longer than a stride may be. */
    add_place(places, "walk", "forward", 0);
    add_missile_places(recipe, places);
    return true;
}

/* A new creature */

static bool exists(const H2Workshop *shop, Name name)
{
    return name && store_version(shop->tree->store, name);
}

static bool copy_body(H2Workshop *shop, Error *error)
{
    const Species *like = shop->like;
    Name lacking = exists(shop, like->icn) ? like->frm : like->icn;
    if (!exists(shop, lacking))
        return FAIL(error, ENOENT, "%s cannot be copied, since no source has its %s",
                    shop->recipe->like->folder, lacking);
    return copy_resource(shop->save, like->icn, shop->species.icn, error) &&
           copy_resource(shop->save, like->frm, shop->species.frm, error);
}

static const Item *given_frm_ini(const Recipe *recipe)
{
    return recipe->folder ? item_find(recipe->folder, "frm.ini") : NULL;
}

/* All zeros where the folder has none. One that cannot be read is the fault of its own save. */
static Frm given_frm(const Recipe *recipe)
{
    const Item *file = given_frm_ini(recipe);
    Error told_later;
    SCOPED Blob *text = file ? item_read(file, &told_later) : NULL;
    Frm none = {0}, frm;
    if (!text || !frm_read_ini(bytes_of(text), &(FrmSetting){.old = &none}, &frm, &told_later))
        return none;
    return frm;
}

/* `is_rebuilt`: its frm.ini plays the frames of an ICN that is not made here, as in an export. */
static bool lay_body(H2Workshop *shop, bool is_rebuilt, Error *error)
{
    Frm frm = given_frm(shop->recipe);
    if (is_rebuilt)
        return put_frm(shop->save, shop->species.frm, &frm, error);
    Name icn = shop->species.icn;
    if (exists(shop, icn) && (shop->like || store_source_of(shop->tree->store, icn)))
        return FAIL(error, EEXIST,
                    "the game has %s already; choose another id, or add a frm.ini that plays its "
                    "frames",
                    icn);
    return shop->like ? copy_body(shop, error) : start_body(shop, &frm, error);
}

/* Whether it flies and shoots, and with what. */
static bool choose_traits(H2Workshop *shop, Error *error)
{
    const Recipe *recipe = shop->recipe;
    const Species *like = shop->like;
    Species *species = &shop->species;
    species->flies = recipe->scheme ? strcmp(recipe->scheme, "flyer") == 0 : like && like->flies;
    if (like && like->flies != species->flies)
        return FAIL(error, EINVAL, "%s is no %s; take out scheme= or like=", recipe->like->folder,
                    recipe->scheme);
    species->shoots = recipe_gives_action(recipe, "ranged-attack") || (like && like->shoots);
    Name model = like ? like->missile : NULL;
    if (recipe_gives_action(recipe, "missile") || exists(shop, model)) {
        species->missile = name_missile(shop, error);
        return species->missile != NULL;
    }
    species->missile = model;
    if (model)
        save_warn(shop->save, "it shares the missile %s, since no source has it to copy", model);
    return true;
}

/* For a row of the table, whose missile others may share. */
static bool choose_missile(H2Workshop *shop, Error *error)
{
    Species *species = &shop->species;
    bool is_lent = shop->table->xml && species->missile == name_of(DEFAULT_MISSILE);
    if (!is_lent && exists(shop, species->missile))
        return FAIL(error, EINVAL,
                    "its missile has other angles; add the frame to _sprites/%s, and its angle to "
                    "projectile-dir-angle in frm.ini",
                    species->missile);
    if (species->missile && !is_lent)
        return true;
    if (!shop->table->xml && species->number != NO_NUMBER)
        return FAIL(error, EINVAL,
                    "the game's table gives it no missile, and there is no "
                    "creatures.xml to name one in");
    species->missile = name_missile(shop, error);
    return species->missile != NULL;
}

static bool rearm(H2Workshop *shop, Error *error)
{
    Species was = shop->species;
    shop->species.shoots |= shop->table->xml && recipe_gives_action(shop->recipe, "ranged-attack");
    return (!recipe_gives_action(shop->recipe, "missile") || choose_missile(shop, error)) &&
           arm_element(shop, &was, error);
}

static bool give_missile(H2Workshop *shop, Error *error)
{
    Name own = shop->species.missile, model = shop->like ? shop->like->missile : NULL;
    if (recipe_gives_action(shop->recipe, "missile"))
        return make_missile(shop, error);
    return !own || exists(shop, own) || !exists(shop, model) ||
           copy_resource(shop->save, model, own, error);
}

/* Those that the folder gives are saved afterwards. */
static bool give_sounds(H2Workshop *shop, Error *error)
{
    const Item *folder = shop->recipe->folder ? item_find(shop->recipe->folder, "sounds") : NULL;
    SCOPED Blob *silent = blob_new();
    for (Sound sound = 0; sound < SOUND_COUNT; sound++) {
        Name own = sound_file(&shop->species, sound);
        Name model = shop->like ? sound_file(shop->like, sound) : NULL;
        if (!needs_sound(&shop->species, sound) || exists(shop, own))
            continue;
        if (exists(shop, model) ? !copy_resource(shop->save, model, own, error)
                                : !save_put(shop->save, own, sound_of_silence(), error))
            return false;
        if (!exists(shop, model) && !(folder && item_find(folder, sound_title(sound))))
            blob_printf(silent, "%s%s", silent->size ? ", " : "", sound_title(sound));
    }
    if (silent->size)
        recipe_note(shop->recipe, "filled in sounds with silence: %s", blob_text(silent));
    return true;
}

static bool give_pictures(H2Workshop *shop, Error *error)
{
    return give_animations(shop, error) && give_missile(shop, error) && set_timings(shop, error);
}

/* The game finds a creature through its table, or not at all. */
static bool give_belongings(H2Workshop *shop, bool is_known, Error *error)
{
    if (!is_known && shop->table->xml)
        return give_sounds(shop, error) && make_portrait_and_icons(shop, error);
    if (is_known)
        save_warn(shop->save,
                  "the game's table has the id %s, so this replaces its %s; for a new creature, "
                  "undo and choose another id",
                  shop->recipe->id, shop->species.name);
    else
        save_warn(shop->save,
                  "there is no creatures.xml, so it has no number, portrait, icons or sounds, and "
                  "no game will use it; for those, import into Ironfist's folder");
    return true;
}

static bool create(Tree *tree, Recipe *recipe, Save *save, Error *error)
{
    SCOPED SpeciesTable *own = read_own_table(tree, error);
    if (!own && error_answer(error) != ABSENT)
        return false;
    H2Workshop shop = {tree,
                       recipe,
                       save,
                       own ? own : &built_in_species,
                       .like = recipe->like ? recipe->like->detail : NULL,
                       .is_from_nothing = !recipe->like};
    bool is_known;
    if (!name_species(&shop, &is_known, error))
        return false;
    bool has_icn = exists(&shop, shop.species.icn);
    bool is_frm_alone = !has_icn && !recipe->animation_count && !recipe->like;
    if (is_frm_alone && own && !is_known)
        return FAIL(error, EINVAL, "a new creature needs pictures besides its frm.ini");
    bool is_rebuilt = is_frm_alone || (has_icn && given_frm_ini(recipe));
    bool is_in_table =
        is_known ? rearm(&shop, error) : choose_traits(&shop, error) && add_element(&shop, error);
    return is_in_table && lay_body(&shop, is_rebuilt, error) &&
           (is_rebuilt || give_pictures(&shop, error)) &&
           (is_frm_alone || give_belongings(&shop, is_known, error));
}

/* A creature that exists */

static bool extend(Tree *tree, Recipe *recipe, Save *save, Error *error)
{
    SCOPED SpeciesTable *own = read_own_table(tree, error);
    if (!own && is_unreadable(error))
        return false;
    const Species *was = recipe->creature->detail;
    H2Workshop shop = {tree, recipe, save, own ? own : &built_in_species, .species = *was};
    Name lacking = exists(&shop, was->icn) ? was->frm : was->icn;
    if (!exists(&shop, lacking))
        return FAIL(error, ENOENT, "no source has its %s; name the whole game as a source too",
                    lacking);
    /* The frm.ini of a creature that this import has made may have left out every list. */
    Frm frm;
    if (!read_frm(tree->store, was->frm, &frm, error))
        return false;
    shop.is_from_nothing = !store_source_of(tree->store, was->frm) &&
                           !frm_used(&frm, list_named("standing", "forward"));
    if (!rearm(&shop, error) || !give_pictures(&shop, error))
        return false;
    /* Where its other sounds are not among the sources, silence might hide one of the game's. */
    bool needs_shot = shop.species.shoots && !was->shoots;
    return !needs_shot || !exists(&shop, sound_file(was, SOUND_MOVE)) || give_sounds(&shop, error);
}

static Blob *empty_archive(void)
{
    Blob *archive = blob_new();
    blob_u16(archive, 0);
    return archive;
}

const Maker heroes2_maker = {
    .list_places = list_places,
    .create = create,
    .extend = extend,
    .formats = ironfist_formats,
    .creature_formats = creature_formats,
    .archive_extension = "AGG",
    .empty_archive = empty_archive,
};
