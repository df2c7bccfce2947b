#include "catalogue.h"

#include "infinity/creature/census.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define SOUND_NAME_PREFIX "CGAMEANIMATIONTYPE_"

typedef struct {
    const Roster *roster;
    Map *sounds_by_code; /* the entry of the lowest slot */
} Naming;

/* Slots */

/* For a creature that no INI or table knows, ANISND.IDS may name the slot by its prefix. */
static int slot_number(const Naming *naming, const IeSlot *slot)
{
    if (slot->number != SLOT_UNSET)
        return roster_listed_number(naming->roster, slot);
    const IdsEntry *entry = map_get(naming->sounds_by_code, key_of(slot->prefix));
    return entry ? (int)entry->number : SLOT_UNSET;
}

static Map *index_sounds(const Ids *sounds)
{
    Map *by_code = map_new();
    for (size_t i = 0; sounds && i < sounds->count; i++) {
        const IdsEntry *entry = &sounds->entries[i];
        uint64_t key = key_of(name_of_resource(bytes_of_text(entry->word)));
        const IdsEntry *earlier = map_get(by_code, key);
        if (entry->number <= UINT16_MAX && (!earlier || entry->number < earlier->number))
            map_put(by_code, key, entry);
    }
    return by_code;
}

/* Names */

static const char *title_from_animations(const Naming *naming, const IeSlot *slot)
{
    const IdsEntry *entry =
        ids_find(naming->roster->animations, (uint32_t)slot_number(naming, slot));
    return entry ? entry->word : NULL;
}

static const char *title_from_sounds(const Naming *naming, const IeSlot *slot)
{
    const IdsEntry *entry = ids_find(naming->roster->sounds, (uint32_t)slot_number(naming, slot));
    size_t length = strlen(SOUND_NAME_PREFIX);
    if (!entry)
        return NULL;
    return entry->rest + (strncasecmp(entry->rest, SOUND_NAME_PREFIX, length) == 0 ? length : 0);
}

static const char *title_from_ini(const Naming *naming, const IeSlot *slot)
{
    (void)naming;
    return slot->title;
}

/* The word for a letter at a place in a character's prefix, or NULL. */
static const char *word_at(const char *prefix, size_t place)
{
    static const struct {
        uint8_t place;
        char letter;
        const char *word;
    } words[] = {
        {1, 'D', "dwarf"},    {1, 'E', "elf"},      {1, 'G', "gnome"},  {1, 'H', "human"},
        {1, 'I', "halfling"}, {1, 'O', "half-orc"}, {2, 'F', "female"}, {2, 'M', "male"},
        {3, 'C', "cleric"},   {3, 'F', "fighter"},  {3, 'M', "monk"},   {3, 'T', "thief"},
        {3, 'W', "mage"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].place == place && words[i].letter == prefix[place])
            return words[i].word;
    return NULL;
}

static Name character_title(const Body *body)
{
    const char *prefix = body->art.prefix;
    if (body->scheme->layers != LAYERS_BY_HEIGHT || strlen(prefix) != 5 || *prefix != 'C')
        return NULL;
    const char *race = word_at(prefix, 1), *sex = word_at(prefix, 2), *role = word_at(prefix, 3);
    if (!race || !sex)
        return NULL;
    return role ? name_format("%s-%s-%s", race, sex, role) : name_format("%s-%s", race, sex);
}

static Name title_of(const Naming *naming, const Body *body)
{
    static const char *(*const sources[])(const Naming *, const IeSlot *) = {
        title_from_animations, title_from_sounds, title_from_ini};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (size_t j = 0; j < body->slot_count; j++) {
            const char *text = sources[i](naming, body->slots[j]);
            /* Short enough for the id to follow it. */
            Bytes bytes = {(const uint8_t *)text, text ? strnlen(text, 48) : 0};
            Name title = name_for_tree(bytes, false);
            if (*title)
                return title;
        }
    }
    return character_title(body);
}

static Name id_of(const Naming *naming, const Body *body)
{
    const char *scheme = body->scheme->name;
    if (begins_with(scheme, "monster_"))
        scheme += strlen("monster_");
    bool is_shared = false;
    for (const Scheme *other = schemes; other < schemes + SCHEME_COUNT; other++)
        is_shared |= other != body->scheme && roster_find(naming->roster, other, body->art.prefix);
    SCOPED char *id = text_format(is_shared ? "%s-%s" : "%s", body->art.prefix, scheme);
    return name_for_tree(bytes_of_text(id), false);
}

/* creature.ini */

static void explain_flag_digit(Blob *facts, int number)
{
    static const char *const meanings[] = {"spell and cast", "attack-4", "attack-3", "attack-2"};
    SCOPED Blob *actions = blob_copy(bytes_of_text("attack-1"));
    for (int bit = 3; bit >= 0; bit--)
        if (number >> bit & 1)
            blob_printf(actions, ", %s", meanings[bit]);
    blob_printf(facts, "; In classic Icewind Dale a slot's last digit says what the game plays,\n"
                       "; whichever files there are: 8 attack-2, 4 attack-3, 2 attack-4 (ranged),\n"
                       "; 1 spell and cast.\n");
    ini_put(facts, "slot-flags", "%X: %s", (unsigned)number & 15, blob_text(actions));
}

static void describe(const Naming *naming, const Body *body, Blob *facts)
{
    SCOPED Blob *slots = blob_new();
    int exact = SLOT_UNSET;
    for (size_t i = 0; i < body->slot_count; i++) {
        const IeSlot *slot = body->slots[i];
        int number = slot_number(naming, slot);
        bool is_range = number == SLOT_UNSET && slot->has_flag_digit;
        if (number == SLOT_UNSET)
            number = slot->number;
        if (number == SLOT_UNSET)
            continue;
        blob_printf(slots, "%s%04X", slots->size ? "," : "", (unsigned)number);
        if (is_range)
            blob_printf(slots, "-%04X", (unsigned)number + 15);
        else if (exact == SLOT_UNSET)
            exact = number;
    }
    ini_put(facts, "scheme", "%s", body->scheme->name);
    ini_put(facts, "slots", "%s", blob_text(slots));
    if (body->scheme == &schemes[SCHEME_ICEWIND] && exact != SLOT_UNSET)
        explain_flag_digit(facts, exact);
    if (body->scheme->can_split)
        ini_put(facts, "split", "%d", body->art.split);
    if (body->parts > 1)
        ini_put(facts, "parts", "%u", body->parts);
}

static void add_files(Creature *creature, const FileSet *files, FileRole role)
{
    for (size_t i = 0; i < files->count; i++)
        creature_add_file(creature, files->names[i], role);
}

static void add_palettes(Store *store, const IeSlot *slot, const Scheme *scheme, Creature *creature)
{
    for (size_t i = 0; i < scheme->move_count; i++) {
        Name palette = slot_palette(store, slot, &scheme->moves[i]);
        if (palette)
            creature_add_file(creature, palette, FILE_USED);
    }
}

static void list_files(Store *store, const Body *body, Creature *creature)
{
    add_files(creature, body->art.files, FILE_SPRITE);
    add_files(creature, body->dolls, FILE_SPRITE);
    for (size_t i = 0; i < body->slot_count; i++)
        if (body->slots[i]->ini)
            creature_add_file(creature, body->slots[i]->ini, FILE_DATA);
    for (size_t i = 0; i < body->layer_count; i++) {
        add_files(creature, body->layers[i].art.files, FILE_USED);
        if (body->layers[i].doll)
            creature_add_file(creature, body->layers[i].doll, FILE_USED);
    }
    for (const char *const *table = colour_tables; *table; table++)
        creature_add_file(creature, name_of(*table), FILE_USED);
    for (size_t i = 0; i < body->slot_count; i++)
        add_palettes(store, body->slots[i], body->scheme, creature);
}

bool infinity_catalogue(Tree *tree, Catalogue *catalogue, Error *error)
{
    Store *store = tree->store;
    const Roster *roster = catalogue->detail = object_adopt(catalogue, census_roster(store, error));
    if (!roster)
        return false;
    SCOPED Map *sounds_by_code = index_sounds(roster->sounds);
    Naming naming = {roster, sounds_by_code};
    for (size_t i = 0; i < roster->count; i++) {
        Body *body = roster->bodies[i];
        Name id = id_of(&naming, body), title = title_of(&naming, body);
        Creature *creature =
            catalogue_add(catalogue, id, title ? name_format("%s-%s", title, id) : id);
        creature->detail = object_adopt(creature, hold(body));
        describe(&naming, body, creature->facts);
        list_files(store, body, creature);
    }
    return true;
}

const Body *tree_body(Tree *tree, const Key *key, Error *error)
{
    const Creature *creature = tree_creature(tree, key, error);
    if (!creature)
        return NULL;
    return creature->detail;
}

const Creature *creature_of_body(const Catalogue *catalogue, const Body *body)
{
    return catalogue->creatures[body->place];
}
