#include "blueprint.h"
#include "new_names.h"

#include "infinity/creature/census.h"

#include <stdlib.h>
#include <string.h>

#define SLOT_DIGITS 4

/* The scheme */

static bool can_be_made(const Scheme *scheme)
{
    return !scheme->parts && scheme->layers != LAYERS_BY_HEIGHT &&
           scheme != &schemes[SCHEME_PLANESCAPE_PIECE];
}

static bool refuse_scheme(const char *name, const Scheme *scheme, Error *error)
{
    SCOPED Blob *choices = blob_new();
    for (const Scheme *other = schemes; other < schemes + SCHEME_COUNT; other++)
        if (can_be_made(other))
            blob_printf(choices, "%s%s", choices->size ? ", " : "", other->name);
    if (!scheme)
        return FAIL(error, EINVAL, "scheme: there is no \"%.40s\"; choose from %s", name,
                    blob_text(choices));
    return FAIL(error, EINVAL,
                "scheme: %s has %s, so start from such a creature with like=, or choose from %s",
                scheme->name, scheme->parts ? "several parts" : "false colours",
                blob_text(choices));
}

/* `settled` is the scheme of like= or of the slot's INI, or NULL. */
static const Scheme *choose_scheme(const Recipe *recipe, const Scheme *settled, Error *error)
{
    if (settled && recipe->scheme && strcmp(recipe->scheme, settled->name) != 0)
        return FAIL_NULL(error, EINVAL, "scheme: it is %.40s, but %s has %s", recipe->scheme,
                         recipe->like ? recipe->like->id : "the slot's INI", settled->name);
    if (settled == &schemes[SCHEME_PLANESCAPE_PIECE])
        return FAIL_NULL(error, EINVAL, "like: %s is scenery, which no slot can describe",
                         recipe->like->id);
    if (settled)
        return settled;
    const Scheme *scheme = recipe->scheme ? scheme_named(recipe->scheme) : &schemes[SCHEME_ICEWIND];
    if (scheme && can_be_made(scheme))
        return scheme;
    refuse_scheme(recipe->scheme, scheme, error);
    return NULL;
}

static bool check_prefix_form(const Scheme *scheme, Name prefix, Error *error)
{
    size_t length = strlen(prefix);
    if (scheme->layers == LAYERS_BY_HEIGHT && (length < 2 || prefix[length - 1] != '1'))
        return FAIL(error, EINVAL, "id: a character's ends in 1, for no armour, as in cnew1");
    if (scheme == &schemes[SCHEME_PLANESCAPE] &&
        (length != 5 || !strchr("CD", *prefix) || prefix[4] != 'B'))
        return FAIL(error, EINVAL, "id: in Planescape it is c, three letters and b, as in cnewb");
    return true;
}

/* The slots */

static bool read_numbers(Blueprint *blueprint, const Recipe *recipe, Error *error)
{
    for (size_t i = 0; i < recipe->slot_count; i++) {
        /* creature.ini shows a classic slot with flags as a range, which its start stands for. */
        const char *text = recipe->slots[i] + (begins_with(recipe->slots[i], "0X") ? 2 : 0);
        if (strspn(text, HEX_DIGITS) != SLOT_DIGITS || !strchr("-", text[SLOT_DIGITS]))
            return FAIL(error, EINVAL, "slots: \"%.40s\" is not four hex digits, such as E9F0",
                        recipe->slots[i]);
        APPEND(blueprint, blueprint->numbers, blueprint->number_count) =
            (unsigned)strtoul(text, NULL, 16);
    }
    return true;
}

/* Takes over the hold on `content`, and keeps it if it is the first to describe this prefix. */
static bool consider_ini(Blueprint *blueprint, Name name, const Blob *content, Error *error)
{
    SCOPED const Blob *given = content;
    if (!given)
        return false;
    SCOPED IeSlots *slots = slots_read(name, bytes_of(given), error);
    if (!slots)
        return FAIL_IN(error, "%s", name);
    if (!blueprint->slot && slots->count == 1 && slots->items[0]->prefix == blueprint->prefix) {
        blueprint->slot = object_adopt(blueprint, hold(slots->items[0]));
        blueprint->slot_ini = object_adopt(blueprint, hold(content));
    }
    return true;
}

/* An exported creature brings its slot's INI along, and a user may have stored one beforehand. */
static bool find_own_ini(Tree *tree, Blueprint *blueprint, const Item *folder, Error *error)
{
    for (size_t i = 0; folder && i < folder->count; i++) {
        const Item *item = &folder->items[i];
        Name name = name_of_resource(bytes_of_text(item->name));
        if (!item->is_folder && is_slot_ini(name) &&
            !consider_ini(blueprint, name, item_read(item, error), error))
            return false;
    }
    for (size_t i = 0; i < blueprint->number_count; i++) {
        Name name = slot_ini_name(blueprint->numbers[i]);
        if (store_version(tree->store, name) &&
            !consider_ini(blueprint, name, store_read(tree->store, name, error), error))
            return false;
    }
    return true;
}

static bool check_number(Tree *tree, const Roster *roster, const Blueprint *blueprint,
                         unsigned number, Error *error)
{
    const SlotArt *owner = roster_art(roster, number);
    if (owner)
        return FAIL(error, EEXIST, "slots: %04X belongs to %s; leave slots= out to get a free one",
                    number, slot_art_body(owner, 1)->art.prefix);
    Name ini = slot_ini_name(number);
    if (store_version(tree->store, ini)) {
        SCOPED Blueprint *probe = NEW(Blueprint);
        probe->prefix = blueprint->prefix;
        if (!consider_ini(probe, ini, store_read(tree->store, ini, error), error))
            return false;
        if (!probe->slot)
            return FAIL(error, EEXIST,
                        "slots: %s describes another creature; leave slots= out to get a free one",
                        ini);
    }
    const Scheme *scheme = blueprint->slot->scheme;
    return blueprint->slot_ini || slot_fits_scheme(number, scheme) ||
           FAIL(error, EINVAL,
                "slots: the game reads %04X as %s, not as %s; leave slots= out to get a free one",
                number, scheme_of_slot(number)->name, scheme->name);
}

/* Its own INI, or a row that GemRB has for it, settles the matter. */
static bool default_number(Tree *tree, const Roster *roster, const Blueprint *blueprint,
                           unsigned *number, Error *error)
{
    const Scheme *scheme = blueprint->slot->scheme;
    const IeSlot *known =
        blueprint->slot_ini ? blueprint->slot : avatar_row(roster, SLOT_UNSET, blueprint->prefix);
    if (!known || (!blueprint->slot_ini && !slot_fits_scheme((unsigned)known->number, scheme)))
        return free_slot(tree, roster, scheme, blueprint->prefix, number, error);
    *number = (unsigned)known->number;
    return true;
}

static bool choose_numbers(Tree *tree, const Roster *roster, Blueprint *blueprint, Error *error)
{
    unsigned number;
    if (!blueprint->number_count) {
        if (!default_number(tree, roster, blueprint, &number, error))
            return false;
        APPEND(blueprint, blueprint->numbers, blueprint->number_count) = number;
    }
    for (size_t i = 0; i < blueprint->number_count; i++)
        if (!check_number(tree, roster, blueprint, blueprint->numbers[i], error))
            return false;
    return true;
}

/* The body */

/* Only an unsplit body has room for some actions. */
static bool must_be_whole(const Scheme *scheme, const Recipe *recipe)
{
    for (size_t i = 0; i < recipe->animation_count; i++)
        for (const Move *move = scheme->moves; move < scheme->moves + scheme->move_count; move++)
            if (!move->split && strcmp(move->action, recipe->animations[i].action) == 0)
                return true;
    return false;
}

static IeSlot *usual_slot(const Scheme *scheme, Name prefix, const Recipe *recipe)
{
    IeSlot *slot = slot_new(scheme, SLOT_UNSET);
    slot->prefix = prefix;
    slot->false_colour = 0;
    if (scheme->can_split)
        slot->split = !must_be_whole(scheme, recipe);
    return slot;
}

static Body *empty_body(const IeSlot *slot)
{
    const Scheme *scheme = slot->scheme;
    Body *body = NEW(Body);
    *body = (Body){.scheme = scheme,
                   .art = {slot->prefix, .split = scheme->can_split && slot->split},
                   .layout = scheme->layout,
                   .parts = 1,
                   .colouring = {.has_shadow = !scheme->is_shadowless}};
    body->art.files = object_adopt(body, file_set_new());
    body_add_slot(body, slot);
    return body;
}

/* With its INI alone missing, a creature may have its files already, as in a rebuilt export. */
static bool find_body(Tree *tree, Blueprint *blueprint, Error *error)
{
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    const IeSlot *slot = blueprint->slot;
    Body *body = blueprint->slot_ini ? body_survey(tree->store, names, slot, slot->prefix) : NULL;
    if (!body && !can_be_made(slot->scheme))
        return refuse_scheme(slot->scheme->name, slot->scheme, error);
    blueprint->body = object_adopt(blueprint, body ? body : empty_body(slot));
    return true;
}

/* A folder of the tree is named <name>-<id>, or <id> alone. */
static Name without_id(Name folder, Name id)
{
    size_t length = strlen(folder), ending = strlen(id) + 1;
    bool has_id = length > ending && folder[length - ending] == '-' &&
                  strcmp(folder + length - ending + 1, id) == 0;
    return has_id ? name_format("%.*s", (int)(length - ending), folder) : folder;
}

static Name choose_title(const Recipe *recipe)
{
    if (recipe->name && recipe->name != recipe->id)
        return without_id(recipe->name, recipe->id);
    if (recipe->like && recipe->like->folder != recipe->like->id)
        return without_id(recipe->like->folder, recipe->like->id);
    return name_of("");
}

Blueprint *blueprint_read(Tree *tree, const Recipe *recipe, Error *error)
{
    SCOPED Roster *roster = census_roster(tree->store, error);
    SCOPED Blueprint *blueprint = NEW(Blueprint);
    blueprint->prefix = name_of_resource(bytes_of_text(recipe->id));
    blueprint->title = choose_title(recipe);
    blueprint->body = blueprint->like = recipe->like ? recipe->like->detail : NULL;
    if (!roster || !read_numbers(blueprint, recipe, error) ||
        (!blueprint->like && !find_own_ini(tree, blueprint, recipe->folder, error)))
        return NULL;
    const IeSlot *model = blueprint->like ? blueprint->like->slots[0] : blueprint->slot;
    const Scheme *scheme = choose_scheme(recipe, model ? model->scheme : NULL, error);
    if (!scheme || !check_new_prefix(roster, scheme, blueprint->prefix, error) ||
        !check_prefix_form(scheme, blueprint->prefix, error))
        return NULL;
    if (!blueprint->slot)
        blueprint->slot = object_adopt(blueprint, usual_slot(scheme, blueprint->prefix, recipe));
    if (!choose_numbers(tree, roster, blueprint, error) ||
        (!blueprint->like && !find_body(tree, blueprint, error)))
        return NULL;
    return hold(blueprint);
}
