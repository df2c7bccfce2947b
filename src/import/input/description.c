#include "description.h"
#include "scan.h"

#include "creaturefs/base/ini.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/text.h"

#include <string.h>

enum { ID_KEY, GAME_KEY, SCHEME_KEY, LIKE_KEY, SLOTS_KEY, GROUND_KEY, KEY_COUNT };

/* Only an exported file has this key. */
#define FILES_KEY "files"

static const char *const keys[KEY_COUNT] = {"id", "game", "scheme", "like", "slots", "ground"};

typedef struct {
    Description *description;
    unsigned lines[KEY_COUNT];
    Error unknown; /* about the first key that is none of ours; its code is 0 if there is none */
} DescriptionReading;

Name id_from(const char *text)
{
    SCOPED char *lower = text_lower(name_of_resource(bytes_of_text(text)));
    return name_of(lower);
}

static void read_names(Description *description, char *list, Name **names, size_t *count)
{
    while (list) {
        const char *name = text_trim(text_split(&list, ','));
        if (*name)
            APPEND(description, *names, *count) = name_of_resource(bytes_of_text(name));
    }
}

static bool read_coordinate(char **rest, int *coordinate)
{
    long long value;
    if (!*rest || !text_to_integer(text_trim(text_split(rest, ',')), &value) ||
        value < -LIMIT_FRAME_DISTANCE || value > LIMIT_FRAME_DISTANCE)
        return false;
    *coordinate = (int)value;
    return true;
}

static bool read_ground(Ground *ground, char *pair, Error *error)
{
    ground->is_given =
        read_coordinate(&pair, &ground->x) && read_coordinate(&pair, &ground->y) && !pair;
    return ground->is_given ||
           FAIL(error, EINVAL,
                "ground takes two whole numbers up to %d: the pixels from the left and from the "
                "top, as in ground=64,100",
                LIMIT_FRAME_DISTANCE);
}

static bool read_value(Description *description, size_t key, char *value, Error *error)
{
    Name *const words[] = {[ID_KEY] = &description->id,
                           [GAME_KEY] = &description->game,
                           [SCHEME_KEY] = &description->scheme,
                           [LIKE_KEY] = &description->like};
    if (key == GROUND_KEY)
        return read_ground(&description->ground, value, error);
    if (key == SLOTS_KEY)
        read_names(description, value, &description->slots, &description->slot_count);
    else if (*value)
        *words[key] = id_from(value);
    return *value || key != ID_KEY || FAIL(error, EINVAL, "id is empty");
}

/* An exported file has more keys, which only inform. A slip of one of ours is a fault there too. */
static bool note_unknown_key(DescriptionReading *reading, const IniEntry *entry, Error *error)
{
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (text_distance(entry->key, keys[key]) <= strlen(keys[key]) / 3)
            return FAIL(error, EINVAL, "%.40s is an unknown key; did you mean %s?", entry->key,
                        keys[key]);
    if (!reading->unknown.code)
        error_set_line(&reading->unknown, entry->line,
                       "%.40s is an unknown key; the keys are id, scheme, slots, like and ground",
                       entry->key);
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error)
{
    DescriptionReading *reading = context;
    if (!entry->key)
        return strcasecmp(entry->section, "creature") == 0 ||
               FAIL(error, EINVAL, "[%.40s] is unknown: the only section is [creature]",
                    entry->section);
    Description *description = reading->description;
    if (strcasecmp(entry->key, FILES_KEY) == 0)
        read_names(description, entry->value, &description->files, &description->file_count);
    size_t key = 0;
    while (key < KEY_COUNT && strcasecmp(entry->key, keys[key]) != 0)
        key++;
    if (key == KEY_COUNT)
        return note_unknown_key(reading, entry, error);
    if (reading->lines[key])
        return FAIL(error, EINVAL, "%s is given twice, first on line %u", keys[key],
                    reading->lines[key]);
    reading->lines[key] = entry->line;
    return read_value(description, key, entry->value, error);
}

static bool read_text(Description *description, Bytes text, Error *error)
{
    DescriptionReading reading = {.description = description};
    if (!ini_read(text, INI_STRICT, read_entry, &reading, error))
        return false;
    bool was_exported = description->game;
    if (was_exported || !reading.unknown.code)
        return true;
    *error = reading.unknown;
    return false;
}

Description *description_read(const Item *folder, Error *error)
{
    SCOPED Description *description = NEW(Description);
    const char *name = *folder->name ? folder->name : scan_title(folder);
    description->folder = folder;
    description->title = name;
    description->name = name_for_tree(bytes_of_text(name), false);
    const Item *file = item_find(folder, DESCRIPTION_FILE);
    if (!file)
        return hold(description);
    SCOPED Blob *text = item_read(file, error);
    if (!text)
        return NULL;
    if (!read_text(description, bytes_of(text), error))
        return FAIL_IN_NULL(error, "%s", file->path);
    return hold(description);
}

/* A copied export */

static bool owns_files(const Creature *creature, const Description *description)
{
    for (size_t i = 0; i < description->file_count; i++)
        if (!map_get(creature->own_files, key_of(description->files[i])))
            return false;
    return description->file_count != 0;
}

/* NULL if its facts cannot be read back. */
static Description *describe(const Creature *creature, Name game)
{
    SCOPED Blob *text = blob_copy(bytes_of_text("[creature]\n"));
    blob_append(text, creature->facts->data, creature->facts->size);
    SCOPED Description *description = NEW(Description);
    description->game = game;
    Error no_model;
    return read_text(description, bytes_of(text), &no_model) ? hold(description) : NULL;
}

static bool has_slot(const Description *description, Name slot)
{
    for (size_t i = 0; i < description->slot_count; i++)
        if (description->slots[i] == slot)
            return true;
    return false;
}

static void drop_slots_of(const Description *model, Description *description)
{
    size_t kept = 0;
    for (size_t i = 0; i < description->slot_count; i++)
        if (!has_slot(model, description->slots[i]))
            description->slots[kept++] = description->slots[i];
    description->slot_count = kept;
}

bool description_follow_original(Description *description, const Catalogue *catalogue)
{
    for (size_t i = 0; !description->like && i < catalogue->count; i++) {
        const Creature *creature = catalogue->creatures[i];
        if (!owns_files(creature, description))
            continue;
        SCOPED Description *model = describe(creature, description->game);
        if (!model || (description->scheme && description->scheme != model->scheme))
            continue;
        description->like = creature->id;
        drop_slots_of(model, description);
        return true;
    }
    return false;
}
