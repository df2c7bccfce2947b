#include "census.h"
#include "avatars.h"
#include "classic_slots.h"
#include "detect.h"
#include "equipment.h"
#include "lookalikes.h"

#include "infinity/source/key.h"
#include "infinity/source/resources.h"

#include "creaturefs/base/hash.h"

#include <string.h>

/* The bodies of a slot */

/* An object. A character has a body for each armour. */
typedef struct {
    Body *items[MOST_ARMOUR_LEVELS];
    int levels[MOST_ARMOUR_LEVELS];
    size_t count;
} Bodies;

static void add_body(Bodies *bodies, Body *body, int level)
{
    if (!body)
        return;
    bodies->levels[bodies->count] = level;
    bodies->items[bodies->count++] = object_adopt(bodies, body);
}

static Body *find_or_survey(const RosterBuilder *builder, const IeSlot *slot, Name prefix)
{
    Body *known = roster_find(builder->roster, slot->scheme, prefix);
    return known ? hold(known) : body_survey(builder->store, builder->names, slot, prefix);
}

/* A character's class is the last letter of the prefix. Some armours are common to several. */
static Body *find_armoured(const RosterBuilder *builder, const IeSlot *slot, Name class_letter,
                           int level)
{
    int kept = (int)strlen(slot->prefix) - (class_letter != NULL);
    Name prefix =
        name_format("%.*s%s%d", kept, slot->prefix, class_letter ? class_letter : "", level);
    return find_or_survey(builder, slot, prefix);
}

static Body *body_in_armour(const RosterBuilder *builder, const IeSlot *slot, int level)
{
    const Name *spelt = slot->armour_prefixes;
    if (*spelt) {
        for (int lighter = 1; lighter < level; lighter++)
            if (spelt[lighter - 1] == spelt[level - 1])
                return NULL;
        return find_or_survey(builder, slot, spelt[level - 1]);
    }
    Body *body =
        slot->special_class ? find_armoured(builder, slot, slot->special_class, level) : NULL;
    if (!body && slot->base_class)
        body = find_armoured(builder, slot, slot->base_class, level);
    return body ? body : find_armoured(builder, slot, NULL, level);
}

static Bodies *bodies_of(const RosterBuilder *builder, const IeSlot *slot)
{
    Bodies *bodies = NEW(Bodies);
    int levels = slot->armour_levels > 0 ? slot->armour_levels : USUAL_ARMOUR_LEVELS;
    for (int level = 1; slot->scheme->layers == LAYERS_BY_HEIGHT && level <= levels; level++)
        add_body(bodies, body_in_armour(builder, slot, level), level);
    if (!bodies->count)
        add_body(bodies, find_or_survey(builder, slot, slot->prefix), 1);
    if (slot->scheme->layers == LAYERS_BY_LETTER)
        map_put(builder->armed_prefixes, key_of(slot->prefix), slot->prefix);
    return bodies;
}

static bool is_listed(const RosterBuilder *builder, const Body *body)
{
    return roster_find(builder->roster, body->scheme, body->art.prefix) == body;
}

static void note_art(RosterBuilder *builder, const IeSlot *slot, const Bodies *bodies)
{
    SlotArt art = {.slot = slot};
    for (size_t i = 0; i < bodies->count; i++)
        if (is_listed(builder, bodies->items[i]))
            art.bodies[bodies->levels[i] - 1] = bodies->items[i];
    roster_add_art(builder->roster, &art);
}

/* From the INIs */

static void add_described(RosterBuilder *builder, const IeSlot *slot, Map *described)
{
    map_put(described, (uint64_t)slot->number, builder);
    SCOPED Bodies *bodies = bodies_of(builder, slot);
    for (size_t i = 0; i < bodies->count; i++) {
        if (is_listed(builder, bodies->items[i]))
            body_add_slot(bodies->items[i], slot);
        else
            roster_add(builder->roster, bodies->items[i]);
    }
    note_art(builder, slot, bodies);
}

static void *parse_slots(Name name, const Blob *content, Error *error)
{
    return slots_read(name, bytes_of(content), error);
}

static bool add_from_inis(RosterBuilder *builder, Map *described, Error *error)
{
    const Strings *names = builder->names;
    for (size_t i = 0; i < names->count; i++) {
        Name name = names->items[i];
        if (!is_slot_ini(name))
            continue;
        SCOPED IeSlots *slots = store_parse_if_sound(builder->store, name, parse_slots, error);
        if (!slots && is_unreadable(error))
            return false;
        for (size_t j = 0; slots && j < slots->count; j++)
            if (slots->items[j]->prefix)
                add_described(builder, slots->items[j], described);
    }
    return true;
}

/* From GemRB's table */

static bool scheme_fits_files(const RosterBuilder *builder, const IeSlot *slot)
{
    SCOPED Bodies *bodies = bodies_of(builder, slot);
    return bodies->count && !body_looks_foreign(builder->store, bodies->items[0]);
}

static bool add_from_avatars(RosterBuilder *builder, Map *described, Error *error)
{
    SCOPED Table *table = load_table(builder->store, name_of(AVATARS_TABLE), error);
    if (!table)
        return !is_unreadable(error);
    const IeSlots *slots = object_adopt(builder->roster, avatars_slots(table));
    builder->roster->avatars = slots;
    for (size_t i = 0; i < slots->count; i++) {
        const IeSlot *slot = slots->items[i];
        if (map_get(described, (uint64_t)slot->number))
            continue;
        if (slot->scheme && scheme_fits_files(builder, slot))
            add_described(builder, slot, described);
        else
            map_put(described, (uint64_t)slot->number, slot);
    }
    return true;
}

/* From the classic table */

static bool explains_more(const RosterBuilder *builder, const Body *body)
{
    for (size_t i = 0; i < body->art.files->count; i++)
        if (!roster_explains(builder->roster, body->art.files->names[i]))
            return !body_looks_foreign(builder->store, body);
    return false;
}

/* Each row is asked once: the games that share it agree on its scheme. */
static bool row_has_files(const RosterBuilder *builder, const ClassicSlot *row)
{
    SCOPED IeSlot *slot = classic_slot(row, (ClassicGame)__builtin_ctz(row->games));
    SCOPED Bodies *bodies = bodies_of(builder, slot);
    for (size_t i = 0; i < bodies->count; i++)
        if (!body_looks_foreign(builder->store, bodies->items[i]))
            return true;
    return false;
}

/* The games number their slots differently. The one is taken that explains the most files and,
 * since a few creatures may be in several, the most lines of the IDS files. */
static ClassicGame likeliest_game(const RosterBuilder *builder, const bool *present)
{
    size_t votes[GAME_COUNT] = {0};
    for (size_t i = 0; i < classic_slot_count; i++) {
        for (ClassicGame game = 0; present[i] && game < GAME_COUNT; game++) {
            if (!(classic_slots[i].games >> game & 1))
                continue;
            SCOPED IeSlot *slot = classic_slot(&classic_slots[i], game);
            votes[game] += roster_listed_number(builder->roster, slot) == SLOT_UNSET ? 1 : 2;
        }
    }
    ClassicGame best = 0;
    for (ClassicGame game = 1; game < GAME_COUNT; game++)
        if (votes[game] > votes[best])
            best = game;
    return best;
}

static void add_row(RosterBuilder *builder, const ClassicSlot *row, ClassicGame game,
                    bool keeps_number)
{
    SCOPED IeSlot *slot = classic_slot(row, game);
    if (!keeps_number)
        slot->number = SLOT_UNSET;
    SCOPED Bodies *bodies = bodies_of(builder, slot);
    for (size_t i = 0; i < bodies->count; i++) {
        Body *body = bodies->items[i];
        if (!is_listed(builder, body)) {
            if (explains_more(builder, body) && !body_is_blank(builder->store, body))
                roster_add(builder->roster, body);
        } else if (keeps_number && !body->slots[0]->ini) {
            body_add_slot(body, slot);
        }
    }
    note_art(builder, slot, bodies);
}

static void equip_from(RosterBuilder *builder, size_t first)
{
    for (size_t i = first; i < builder->roster->count; i++)
        equip_body(builder, builder->roster->bodies[i]);
}

static void add_from_table(RosterBuilder *builder, const Map *described)
{
    size_t first = builder->roster->count;
    SCOPED bool *present = object_new(classic_slot_count * sizeof *present);
    for (size_t i = 0; i < classic_slot_count; i++)
        present[i] = row_has_files(builder, &classic_slots[i]);
    ClassicGame game = likeliest_game(builder, present);
    for (size_t i = 0; i < classic_slot_count; i++) {
        const ClassicSlot *row = &classic_slots[i];
        if (present[i] && row->games >> game & 1 && !map_get(described, row->number)) {
            add_row(builder, row, game, true);
            present[i] = false;
        }
    }
    /* Mods bring creatures from other games, under slots that we cannot know. */
    for (size_t i = 0; i < classic_slot_count; i++)
        if (present[i])
            add_row(builder, &classic_slots[i], (ClassicGame)__builtin_ctz(classic_slots[i].games),
                    false);
    equip_from(builder, first);
}

/* Slots that are known by a prefix alone */

/* The body under a prefix, by the scheme that the slot's number usually has if there are several.
 */
static Body *find_any_body(const Roster *roster, Name prefix, unsigned number)
{
    Body *body = roster_find(roster, scheme_of_slot(number), prefix);
    for (size_t i = 0; !body && i < SCHEME_COUNT; i++)
        body = roster_find(roster, &schemes[i], prefix);
    return body;
}

static void place_remaining_avatars(Roster *roster, const Map *described)
{
    for (size_t i = 0; roster->avatars && i < roster->avatars->count; i++) {
        IeSlot *slot = roster->avatars->items[i];
        Body *body = find_any_body(roster, slot->prefix, (unsigned)slot->number);
        if (!body || map_get(described, (uint64_t)slot->number) != slot)
            continue;
        slot->scheme = body->scheme;
        body_add_slot(body, slot);
        roster_add_art(roster, &(SlotArt){slot, {body}});
    }
}

/* For a creature that no INI or table knows, ANISND.IDS may name a slot by its prefix. */
static void place_sound_slots(Roster *roster)
{
    for (size_t i = 0; roster->sounds && i < roster->sounds->count; i++) {
        const IdsEntry *entry = &roster->sounds->entries[i];
        if (entry->number > UINT16_MAX || roster_art(roster, entry->number))
            continue;
        Name prefix = name_of_resource(bytes_of_text(entry->word));
        const Body *body = find_any_body(roster, prefix, entry->number);
        if (!body || body->slots[0]->number != SLOT_UNSET)
            continue;
        SCOPED IeSlot *slot = slot_new(body->scheme, (int)entry->number);
        roster_add_art(roster, &(SlotArt){slot, {body}});
    }
}

static uint64_t digest_shared_files(Store *store, const Strings *names)
{
    uint64_t digest = 0;
    for (const char *const *table = colour_tables; *table; table++)
        digest = hash_mix(digest, store_version(store, name_of(*table)));
    for (size_t i = names_lower_bound(names, "MOS");
         i < names->count && begins_with(names->items[i], "MOS"); i++)
        if (has_extension(names->items[i], "PVRZ"))
            digest = hash_mix(digest, store_version(store, names->items[i]));
    return digest;
}

static bool load_slot_names(Roster *roster, Store *store, Error *error)
{
    roster->animations = object_adopt(roster, load_ids(store, name_of("ANIMATE.IDS"), error));
    if (!roster->animations && is_unreadable(error))
        return false;
    roster->sounds = object_adopt(roster, load_ids(store, name_of("ANISND.IDS"), error));
    return roster->sounds || !is_unreadable(error);
}

static void *take_census(const void *request, Error *error)
{
    Store *store = *(Store *const *)request;
    const Strings *names = store_names(store, error);
    SCOPED Roster *roster = roster_new();
    if (!names || !load_slot_names(roster, store, error))
        return NULL;
    roster->shared_digest = digest_shared_files(store, names);
    SCOPED Map *layer_sets = map_new();
    SCOPED Map *described = map_new();
    SCOPED Map *armed_prefixes = map_new();
    RosterBuilder builder = {roster, store, names, layer_sets, armed_prefixes};
    if (!add_from_inis(&builder, described, error) || !add_from_avatars(&builder, described, error))
        return NULL;
    equip_from(&builder, 0);
    add_from_table(&builder, described);
    if (!detect_creatures(&builder, error))
        return NULL;
    place_remaining_avatars(roster, described);
    place_sound_slots(roster);
    return hold(roster);
}

Roster *census_roster(Store *store, Error *error)
{
    static const CacheType type = {.build = take_census, .is_pinned = true};
    return cache_obtain(store_cache(store), &type, store_generation(store), &store, error);
}
