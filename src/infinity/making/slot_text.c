#include "slot_text.h"
#include "new_names.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define GENERAL_KEYS " new_palette glow_layer "
#define TWO_HANDED_WEAPONS "BHQ"

/* What the games' own slots of each scheme have, besides the settings that we read. */
#define WALKER "move_scale=7\nellipse=16\ncolor_chunks=0\nsound_freq=5\n"
#define FLIER "move_scale=8\nellipse=0\ncolor_chunks=255\nsound_freq=-1\n"
#define FIXTURE "move_scale=0\nellipse=16\ncolor_chunks=255\nsound_freq=-1\n"
#define WARM "detected_by_infravision=1\n"
#define SMOOTH WARM "can_lie_down=1\npath_smooth=1\n"

static const struct {
    const char *general, *own;
} usual_lines[SCHEME_COUNT] = {
    [SCHEME_EFFECT] = {"move_scale=0\nellipse=0\ncolor_chunks=255\nsound_freq=-1\n",
                       "palletized=1\nrandom_render=0\ndelta_z=0\n"},
    [SCHEME_QUADRANT] = {WALKER, "extend_direction_test=9\npath_smooth=0\n"},
    [SCHEME_MULTI] = {WALKER, SMOOTH},
    [SCHEME_MULTI_NEW] = {WALKER, SMOOTH},
    [SCHEME_LAYERED_SPELL] = {WALKER, WARM},
    [SCHEME_ANKHEG] = {WALKER, WARM},
    [SCHEME_TOWN_STATIC] = {FIXTURE, "can_lie_down=0\n"},
    [SCHEME_CHARACTER] = {WALKER, WARM "can_lie_down=1\n"},
    [SCHEME_CHARACTER_OLD] = {WALKER, WARM "can_lie_down=1\n"},
    [SCHEME_MONSTER] = {WALKER, SMOOTH},
    [SCHEME_MONSTER_OLD] = {WALKER, WARM},
    [SCHEME_LAYERED] = {WALKER, WARM},
    [SCHEME_LARGE] = {WALKER, WARM},
    [SCHEME_LARGE16] = {WALKER, ""},
    [SCHEME_AMBIENT_STATIC] = {FIXTURE, "invulnerable=0\n"},
    [SCHEME_AMBIENT] = {WALKER, "invulnerable=0\nlist_type=0\npath_smooth=1\n"},
    [SCHEME_FLYING] = {FLIER, ""},
    [SCHEME_ICEWIND] = {WALKER, WARM},
    [SCHEME_PLANESCAPE] = {WALKER, ""},
};

static void put_title(Blob *text, const Blueprint *blueprint)
{
    blob_printf(text, "// %s%s%s\n", blueprint->prefix, *blueprint->title ? " " : "",
                blueprint->title);
}

static Name animation_type(const Scheme *scheme, unsigned number)
{
    return name_format("%x000", scheme->layers == LAYERS_BY_HEIGHT ? number >> 12 : scheme->family);
}

/* From nothing */

static void put_settings(Blob *text, const IeSlot *slot, bool general)
{
    const char *key;
    Name value;
    for (size_t i = 0; slot_setting(slot, i, &key, &value); i++) {
        SCOPED char *word = text_format(" %s ", key);
        if (value && (strstr(GENERAL_KEYS, word) != NULL) == general)
            ini_put(text, key, "%s", value);
    }
}

/* The layered schemes draw only the two weapons that their slot names. */
static void put_weapons(Blob *text, const Body *body)
{
    if (body->scheme->layers != LAYERS_BY_LETTER || body->scheme == &schemes[SCHEME_ICEWIND])
        return;
    for (size_t i = 0; i < body->layer_count; i++) {
        Name code = body->layers[i].art.code;
        if (code)
            blob_printf(text, "resref_weapon%d=%s\n", strchr(TWO_HANDED_WEAPONS, *code) ? 2 : 1,
                        code);
    }
}

static Blob *compose(const Blueprint *blueprint, unsigned number)
{
    const Scheme *scheme = blueprint->slot->scheme;
    Blob *text = blob_new();
    put_title(text, blueprint);
    blob_printf(text, "\n[general]\nanimation_type=%s\n%s", animation_type(scheme, number),
                usual_lines[scheme - schemes].general);
    blob_printf(text, "color_blood=47\npersonal_space=3\ncast_frame=4\n");
    put_settings(text, blueprint->slot, true);
    blob_printf(text, "\n[%s]\n%s", scheme->name, usual_lines[scheme - schemes].own);
    put_settings(text, blueprint->slot, false);
    put_weapons(text, blueprint->body);
    blob_printf(text, "\n[sounds]\n");
    return text;
}

/* From another creature's INI */

typedef struct {
    const char *key;
    Name value;
    bool is_there; /* the old text has the key */
} NewValue;

/* An object. */
typedef struct {
    NewValue *items;
    size_t count;
} NewValues;

static NewValues *list_changes(const IeSlot *old, const IeSlot *slot, unsigned number)
{
    NewValues *changes = NEW(NewValues);
    APPEND(changes, changes->items, changes->count) =
        (NewValue){"animation_type", animation_type(slot->scheme, number), true};
    const char *key;
    Name was, now;
    for (size_t i = 0; slot_setting(old, i, &key, &was) && slot_setting(slot, i, &key, &now); i++)
        if (now && now != was)
            APPEND(changes, changes->items, changes->count) = (NewValue){key, now, was != NULL};
    return changes;
}

static bool sets_key(const char *line, const char *key)
{
    line += strspn(line, " \t");
    if (strncasecmp(line, key, strlen(key)) != 0)
        return false;
    line += strlen(key);
    return line[strspn(line, " \t")] == '=';
}

/* A key that was empty or absent gets its line after that of resref. */
static void put_line(Blob *text, const char *line, const NewValues *changes)
{
    const NewValue *own = NULL, *end = changes->items + changes->count;
    for (const NewValue *change = changes->items; change < end; change++)
        if (sets_key(line, change->key))
            own = change;
    if (!own)
        blob_printf(text, "%s\n", line);
    else if (own->is_there)
        ini_put(text, own->key, "%s", own->value);
    for (const NewValue *change = changes->items; sets_key(line, "resref") && change < end;
         change++)
        if (!change->is_there)
            ini_put(text, change->key, "%s", change->value);
}

static Blob *rewrite(Tree *tree, const Blueprint *blueprint, unsigned number, Error *error)
{
    const IeSlot *old = blueprint->like->slots[0];
    SCOPED Blob *stored = store_read(tree->store, old->ini, error);
    if (!stored)
        return NULL;
    SCOPED char *lines = text_decode(bytes_of(stored), error);
    if (!lines)
        return FAIL_IN_NULL(error, "%s", old->ini);
    SCOPED NewValues *changes = list_changes(old, blueprint->slot, number);
    Blob *text = blob_new();
    put_title(text, blueprint);
    char *rest = lines;
    if (begins_with(rest, "//"))
        text_split(&rest, '\n');
    bool in_sounds = false;
    while (rest && *rest) {
        const char *line = text_split(&rest, '\n'), *start = line + strspn(line, " \t");
        if (*start == '[')
            in_sounds = strncasecmp(start, "[sounds]", strlen("[sounds]")) == 0;
        put_line(text, line, in_sounds ? &(NewValues){0} : changes);
    }
    return text;
}

static Blob *slot_text(Tree *tree, const Blueprint *blueprint, unsigned number, Error *error)
{
    if (blueprint->slot_ini)
        return hold(blueprint->slot_ini);
    if (blueprint->like && has_own_ini(blueprint->like->slots[0]))
        return rewrite(tree, blueprint, number, error);
    return compose(blueprint, number);
}

bool write_slot_inis(Tree *tree, const Blueprint *blueprint, Save *save, Error *error)
{
    for (size_t i = 0; i < blueprint->number_count; i++) {
        Name name = slot_ini_name(blueprint->numbers[i]);
        if (store_version(tree->store, name))
            continue;
        const Blob *text = slot_text(tree, blueprint, blueprint->numbers[i], error);
        if (!text || !save_put(save, name, text, error))
            return false;
    }
    return true;
}
