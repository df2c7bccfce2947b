#include "slot.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/ini.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/text.h"
#include "creaturefs/infinity/false_colour.h"

#include <stdlib.h>
#include <string.h>

#define PLANESCAPE_INI "RESDATA.INI"
#define MOST_SLOTS 4096 /* in that */

typedef struct {
    const char *key;
    size_t offset;
    int most; /* of a number; 0 for a name */
} SlotField;

#define NAME_FIELD(key, member)                                                                    \
    {                                                                                              \
        key, offsetof(IeSlot, member), 0                                                           \
    }
#define NUMBER_FIELD(key, member, most)                                                            \
    {                                                                                              \
        key, offsetof(IeSlot, member), most                                                        \
    }

static const SlotField fields[] = {
    NAME_FIELD("resref", prefix),
    NAME_FIELD("new_palette", palette),
    NAME_FIELD("palette1", group_palettes[0]),
    NAME_FIELD("palette2", group_palettes[1]),
    NAME_FIELD("palette3", group_palettes[2]),
    NAME_FIELD("palette4", group_palettes[3]),
    NAME_FIELD("palette5", group_palettes[4]),
    NAME_FIELD("shadow", shadow),
    NAME_FIELD("glow_layer", overlay),
    NAME_FIELD("resref_paperdoll", doll),
    NAME_FIELD("resref_armor_base", base_class),
    NAME_FIELD("resref_armor_specific", special_class),
    NAME_FIELD("height_code", height),
    NAME_FIELD("height_code_helmet", helmet_height),
    NAME_FIELD("height_code_shield", shield_height),
    NUMBER_FIELD("split_bams", split, 1),
    NUMBER_FIELD("quadrants", parts, MOST_PARTS),
    NUMBER_FIELD("extend_direction", extended, SIDE_COUNT),
    NUMBER_FIELD("mirror", mirrored, 1),
    NUMBER_FIELD("caster", caster, 1),
    NUMBER_FIELD("false_color", false_colour, 1),
    NUMBER_FIELD("clown", wide_ranges, RANGE_COUNT),
    NUMBER_FIELD("armor_max_code", armour_levels, MOST_ARMOUR_LEVELS),
    NUMBER_FIELD("equip_helmet", wears_helmet, 1),
    NUMBER_FIELD("hide_weapons", hides_weapons, 1),
};

static void *member_of(IeSlot *slot, const SlotField *field)
{
    return (char *)slot + field->offset;
}

IeSlot *slot_new(const Scheme *scheme, int number)
{
    IeSlot *slot = NEW(IeSlot);
    slot->scheme = scheme;
    slot->number = number;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].most)
            *(int *)member_of(slot, &fields[i]) = SLOT_UNSET;
    return slot;
}

/* The game cuts a long name; a letter outside ASCII is one byte to it. */
static bool set_name(Name *name, const char *key, const char *value, Error *error)
{
    SCOPED char *safe = text_format("%s", name_of_resource(bytes_of_text(value)));
    size_t letters = 0;
    for (char *at = safe; *at && letters <= LONGEST_RESREF; at++)
        if ((*at & 0xC0) != 0x80 && ++letters > LONGEST_RESREF)
            *at = 0;
    *name = name_of(safe);
    if (strpbrk(value, ".\""))
        return FAIL(error, EINVAL, "%s: %.40s must be a bare name, with no quotes or extension",
                    key, value);
    return letters <= LONGEST_RESREF ||
           FAIL(error, EINVAL, "%s: \"%.40s\" is longer than the %d letters of a resource's name",
                key, value, LONGEST_RESREF);
}

static bool set_number(int *number, const SlotField *field, const char *value, Error *error)
{
    long long given;
    bool is_number = text_to_integer(value, &given) && given >= 0;
    if (is_number)
        *number = (int)MIN(given, field->most);
    return (is_number && given <= field->most) ||
           FAIL(error, EINVAL, "%s: \"%.40s\" is not a whole number from 0 to %d", field->key,
                value, field->most);
}

bool slot_set(IeSlot *slot, const char *key, const char *value, Error *error)
{
    if (!*value)
        return true;
    for (const SlotField *field = fields; field < fields + COUNT_OF(fields); field++)
        if (strcasecmp(field->key, key) == 0)
            return field->most ? set_number(member_of(slot, field), field, value, error)
                               : set_name(member_of(slot, field), key, value, error);
    const Scheme *planescape = &schemes[SCHEME_PLANESCAPE];
    for (size_t i = 0; i < planescape->move_count; i++)
        if (strcasecmp(planescape->moves[i].ini_key, key) == 0)
            return set_name(&slot->action_files[i], key, value, error);
    return true;
}

bool slot_setting(const IeSlot *slot, size_t index, const char **key, Name *value)
{
    const Scheme *planescape = &schemes[SCHEME_PLANESCAPE];
    if (index >= COUNT_OF(fields) + planescape->move_count)
        return false;
    if (index >= COUNT_OF(fields)) {
        *key = planescape->moves[index - COUNT_OF(fields)].ini_key;
        *value = slot->action_files[index - COUNT_OF(fields)];
        return true;
    }
    const void *member = (const char *)slot + fields[index].offset;
    *key = fields[index].key;
    if (!fields[index].most)
        *value = *(const Name *)member;
    else if (*(const int *)member == SLOT_UNSET)
        *value = NULL;
    else
        *value = name_format("%d", *(const int *)member);
    return true;
}

bool is_slot_ini(Name name)
{
    return (strspn(name, HEX_DIGITS) == 4 && strcmp(name + 4, ".INI") == 0) ||
           strcmp(name, PLANESCAPE_INI) == 0;
}

typedef struct {
    IeSlots *slots;
    Name name;
    IeSlot *slot; /* that keys go to; NULL in a section that has nothing for us */
    const Scheme *section;
    int family, colours;
    Map *unfit;         /* notes the entries that are, if not NULL */
    const Map *excused; /* with this, other unfit entries are errors */
} SlotReading;

static IeSlot *add_slot(SlotReading *reading, const Scheme *scheme, int number)
{
    IeSlots *slots = reading->slots;
    IeSlot *slot = object_adopt(slots, slot_new(scheme, number));
    slot->ini = reading->name;
    return APPEND(slots, slots->items, slots->count) = slot;
}

static void open_section(SlotReading *reading, const char *section)
{
    long long number;
    if (strcmp(reading->name, PLANESCAPE_INI) != 0) {
        reading->slot = strcasecmp(section, "sounds") == 0 ? NULL : reading->slots->items[0];
        if (!reading->section)
            reading->section = scheme_named(section);
    } else if (text_to_integer(section, &number) && number >= 0 && number <= UINT16_MAX &&
               reading->slots->count < MOST_SLOTS) {
        reading->slot = add_slot(reading, &schemes[SCHEME_PLANESCAPE], (int)number);
    } else {
        reading->slot = NULL;
    }
}

static bool read_family(SlotReading *reading, const char *value, Error *error)
{
    if (strspn(value, HEX_DIGITS) != strlen(value) || strlen(value) > 4)
        return FAIL(error, EINVAL, "animation_type: \"%.40s\" is not four hex digits", value);
    if (*value)
        reading->family = (int)(strtol(value, NULL, 16) >> 12);
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error)
{
    SlotReading *reading = context;
    if (!entry->key)
        open_section(reading, entry->section);
    if (!entry->key || !reading->slot)
        return true;
    const char *key = entry->key;
    if (strncasecmp(key, "color", 5) == 0 && key[5] > '0' && key[5] <= '0' + RANGE_COUNT &&
        !key[6] && *entry->value)
        reading->colours = MAX(reading->colours, key[5] - '0');
    if (strcasecmp(key, "animation_type") == 0 ? read_family(reading, entry->value, error)
                                               : slot_set(reading->slot, key, entry->value, error))
        return true;
    uint64_t identity = hash_text(hash_text(0, key), entry->value);
    if (reading->unfit)
        map_put(reading->unfit, identity, reading);
    return !reading->excused || map_get(reading->excused, identity);
}

/* The slot's number decides, since the games' own dragons and casters name the wrong section. But
 * mods put any scheme anywhere, so a section that agrees with animation_type is believed. */
static const Scheme *choose_scheme(const SlotReading *reading, unsigned number)
{
    const Scheme *usual = scheme_of_slot(number), *stated = reading->section;
    unsigned family = reading->family == SLOT_UNSET ? number >> 12 : (unsigned)reading->family;
    if (family == 6) /* a second range of characters */
        family = schemes[SCHEME_CHARACTER].family;
    bool is_dragon = usual == &schemes[SCHEME_MULTI] && stated == &schemes[SCHEME_MULTI_NEW];
    return stated && stated->family == family && !is_dragon ? stated : usual;
}

/* By habit the first line is "// PREFIX name". */
static Name read_title(Bytes bytes, Name prefix)
{
    Error ignored;
    SCOPED char *text = text_decode(bytes, &ignored);
    char *rest = text, *line = text ? text_trim(text_split(&rest, '\n')) : NULL;
    if (!line || strncmp(line, "//", 2) != 0)
        return NULL;
    char *code = text_trim(line + 2), *title = code + strcspn(code, " \t");
    Bytes word = {(const uint8_t *)code, (size_t)(title - code)};
    Name upper = name_of_resource(word);
    bool is_code = upper == prefix || bytes_equal(bytes_of_text(upper), word);
    return is_code ? name_for_tree(bytes_of_text(text_trim(title)), false) : NULL;
}

/* Planescape's files have the action in the middle: DWLKANN, or DWLKANNB, is DANNB walking. */
static void name_after_files(IeSlot *slot)
{
    for (size_t i = 0; i < MOST_MOVES && !slot->prefix; i++) {
        Name file = slot->action_files[i];
        size_t length = file ? strlen(file) : 0;
        bool is_regular = (length == 7 || (length == 8 && file[7] == 'B')) && strchr("CD", *file);
        slot->prefix = is_regular ? name_format("%c%.3sB", *file, file + 4) : file;
    }
}

static IeSlots *read_slots(SlotReading reading, Bytes bytes, IniMode mode, Error *error)
{
    SCOPED IeSlots *slots = reading.slots = NEW(IeSlots);
    reading.family = SLOT_UNSET;
    bool has_one = strcmp(reading.name, PLANESCAPE_INI) != 0;
    unsigned number = (unsigned)strtoul(reading.name, NULL, 16);
    IeSlot *only = reading.slot = has_one ? add_slot(&reading, NULL, (int)number) : NULL;
    if (!ini_read(bytes, mode, read_entry, &reading, error))
        return NULL;
    if (only) {
        only->scheme = choose_scheme(&reading, number);
        only->title = read_title(bytes, only->prefix);
        if (only->wide_ranges > 0 && reading.colours)
            only->wide_ranges = reading.colours;
    }
    for (size_t i = 0; i < slots->count; i++)
        if (slots->items[i]->scheme == &schemes[SCHEME_PLANESCAPE])
            name_after_files(slots->items[i]);
    return hold(slots);
}

IeSlots *slots_read(Name name, Bytes bytes, Error *error)
{
    return read_slots((SlotReading){.name = name}, bytes, INI_LENIENT, error);
}

static bool names_files(const IeSlots *slots)
{
    for (size_t i = 0; slots && i < slots->count; i++)
        if (slots->items[i]->prefix)
            return true;
    return false;
}

bool slots_check_edit(Name name, Bytes bytes, Bytes old, Error *error)
{
    SCOPED Map *excused = map_new();
    SlotReading before = {.name = name, .unfit = excused};
    SCOPED IeSlots *was = read_slots(before, old, INI_STRICT, error);
    IniMode mode = was ? INI_STRICT : INI_LENIENT;
    if (!was)
        was = read_slots(before, old, INI_LENIENT, error);
    SCOPED IeSlots *now =
        read_slots((SlotReading){.name = name, .excused = excused}, bytes, mode, error);
    if (!now)
        return false;
    return names_files(now) || !names_files(was) ||
           FAIL_LINE(error, 1, "resref: it is missing, so the slot would have no files");
}
