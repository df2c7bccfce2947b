/* frm.ini, printed from and read into the field table. */
#include "creaturefs/heroes2/frm.h"

#include "creaturefs/base/ini.h"
#include "creaturefs/base/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECTION "FRM"

typedef struct {
    char text[32];
} FrmItem;

/* The shortest text that gives the same float again. */
static FrmItem print_item(const FrmField *field, double value)
{
    FrmItem item;
    snprintf(item.text, sizeof item.text, "%.10g", value);
    for (int digits = FLT_DIG; field->type == FRM_F32 && digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(item.text, sizeof item.text, "%.*g", digits, value);
        if (strtof(item.text, NULL) == (float)value)
            break;
    }
    return item;
}

static void print_comment(Blob *text, const char *comment)
{
    SCOPED char *copy = text_format("%s", comment);
    blob_u8(text, '\n');
    for (char *rest = copy, *line; (line = text_split(&rest, '\n'));) {
        if (*line == '=')
            blob_printf(text, "; ---- %s ----\n", line + 1);
        else
            blob_printf(text, *line ? "; %s\n" : "%s\n", line);
    }
}

Blob *frm_print_ini(const Frm *frm, const char *about)
{
    Blob *text = blob_new();
    ini_begin(text);
    blob_printf(
        text,
        "; %s\n"
        "; Saving repacks it. If a save is refused, frm.ini.error.txt says why.\n"
        "; An animation is a list of up to 16 frame numbers, those of the pictures in _sprites.\n"
        "; Only as many as its length says are played, so change the two together.\n"
        "; A key or a value that is left out becomes 0.\n"
        "[" SECTION "]\n",
        about);
    for (const FrmField *field = frm_fields; field < frm_fields + FRM_FIELD_COUNT; field++) {
        if (field->comment)
            print_comment(text, field->comment);
        blob_printf(text, "%s=", field->key);
        for (size_t i = 0; i < field->count; i++)
            blob_printf(text, "%s%s", i ? "," : "", print_item(field, frm_get(frm, field, i)).text);
        blob_u8(text, '\n');
    }
    blob_u8(text, '\n');
    ini_end(text);
    return text;
}

/* Reading */

typedef struct {
    const FrmSetting *setting;
    Frm *frm;
    unsigned lines[FRM_FIELD_COUNT]; /* 0 for a key that is not given */
    size_t given[FRM_FIELD_COUNT];
    unsigned section_line;
    bool has_keys;
} TypedFrm;

static const char *nearest_key(const char *key)
{
    const FrmField *nearest = frm_fields;
    for (const FrmField *field = frm_fields; field < frm_fields + FRM_FIELD_COUNT; field++)
        if (text_distance(key, field->key) < text_distance(key, nearest->key))
            nearest = field;
    return nearest->key;
}

/* Decimal, with C's optional f. Not the hexadecimal, inf and nan that strtof also takes. */
static bool parse_float(const char *item, double *value)
{
    char *end;
    *value = strtof(item, &end);
    return end != item && end <= item + strspn(item, "+-.0123456789eE") &&
           (!*end || strcasecmp(end, "f") == 0);
}

static bool read_item(TypedFrm *typed, const FrmField *field, size_t index, const char *item,
                      Error *error)
{
    size_t size = frm_type_size(field->type), at = field->offset + index * size;
    /* What the file had is taken back bit for bit, even if it is no finite number. */
    if (strcasecmp(item, print_item(field, frm_get(typed->setting->old, field, index)).text) == 0) {
        memcpy(typed->frm->bytes + at, typed->setting->old->bytes + at, size);
        return true;
    }
    if (!*item)
        return FAIL(error, EINVAL, "%s: value %zu is empty", field->key, index + 1);
    double value, most = ldexp(1, 8 * (int)size - 1) - 1;
    long long integer;
    if (field->type == FRM_F32) {
        if (!parse_float(item, &value) || !isfinite(value))
            return FAIL(error, EINVAL, "%s: \"%.40s\" is not a finite number such as 0.25",
                        field->key, item);
    } else if (!text_to_integer(item, &integer)) {
        return FAIL(error, EINVAL, "%s: \"%.40s\" is not a whole number", field->key, item);
    } else if ((value = (double)integer) > most || value < -most - 1) {
        return FAIL(error, EINVAL, "%s: %.40s does not fit; this field holds %.0f to %.0f",
                    field->key, item, -most - 1, most);
    }
    frm_set(typed->frm, field, index, value);
    return true;
}

/* Windows drops the quotes around a value. */
static char *unquoted(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || value[0] != value[length - 1] || !strchr("\"'", value[0]))
        return value;
    value[length - 1] = 0;
    return text_trim(value + 1);
}

static bool read_section(TypedFrm *typed, const IniEntry *entry, Error *error)
{
    if (strcasecmp(entry->section, SECTION) != 0)
        return FAIL(error, EINVAL, "[%.40s] is unknown: the only section is [" SECTION "]",
                    entry->section);
    if (typed->section_line)
        return FAIL(error, EINVAL, "[" SECTION "] is given twice, first on line %u",
                    typed->section_line);
    typed->section_line = entry->line;
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error)
{
    TypedFrm *typed = context;
    if (!entry->key)
        return read_section(typed, entry, error);
    /* Ironfist's tutorial uses both names. */
    const FrmField *field =
        frm_field(strcasecmp(entry->key, "flight-time") == 0 ? "flight-speed" : entry->key);
    if (!field)
        return FAIL(error, EINVAL, "%.60s is an unknown key; did you mean %s?", entry->key,
                    nearest_key(entry->key));
    size_t number = (size_t)(field - frm_fields), *given = &typed->given[number];
    if (typed->lines[number])
        return FAIL(error, EINVAL, "%s is given twice, first on line %u", field->key,
                    typed->lines[number]);
    typed->lines[number] = entry->line;
    typed->has_keys = true;
    char *rest = unquoted(entry->value);
    for (rest = *rest ? rest : NULL; rest; ++*given) {
        const char *item = text_trim(text_split(&rest, ','));
        if (*given == field->count && *item)
            return FAIL(error, EINVAL, "%s: too many values; it takes %zu", field->key,
                        field->count);
        if (*given == field->count)
            return FAIL(error, EINVAL, "%s: a comma with no value after it", field->key);
        if (!read_item(typed, field, *given, item, error))
            return false;
    }
    return true;
}

/* Judging */

static unsigned line_of(const TypedFrm *typed, const FrmField *list)
{
    size_t number = (size_t)(list - frm_fields);
    return typed->lines[number] ? typed->lines[number] : typed->lines[number - 1];
}

static void warn(const TypedFrm *typed, const FrmField *list, const char *format, ...)
    PRINTF_LIKE(3);

static void warn(const TypedFrm *typed, const FrmField *list, const char *format, ...)
{
    SCOPED Blob *text = blob_new();
    blob_printf(text, "%s ", list->key);
    BLOB_PRINT_REST(text, format);
    if (typed->setting->warn)
        typed->setting->warn(typed->setting->context, line_of(typed, list), blob_text(text));
}

static bool was_played(const Frm *old, const FrmField *list, double frame)
{
    for (size_t i = 0; i < frm_used(old, list); i++)
        if (frm_get(old, list, i) == frame)
            return true;
    return false;
}

static bool check_frames(const TypedFrm *typed, const FrmField *list, Error *error)
{
    const FrmSetting *setting = typed->setting;
    for (size_t i = 0; i < frm_used(typed->frm, list); i++) {
        int frame = (int)frm_get(typed->frm, list, i);
        if (was_played(setting->old, list, frame))
            continue;
        /* fheroes2 reads the byte as unsigned. */
        if (frame != -1 && setting->sprite && (uint8_t)frame >= setting->frame_count)
            return FAIL_LINE(error, line_of(typed, list),
                             "%s: frame %d is past the end of %s, which has %zu frames", list->key,
                             frame, setting->sprite, setting->frame_count);
        if (frame < 0)
            warn(typed, list, "plays frame %d, which the original game cannot draw", frame);
    }
    return true;
}

static void look_for_slips(const TypedFrm *typed, const FrmField *list)
{
    const Frm *old = typed->setting->old;
    size_t used = frm_used(typed->frm, list), given = typed->given[list - frm_fields];
    bool same_length = used == frm_used(old, list), played_changed = false, rest_changed = false;
    for (size_t i = 0; i < list->count; i++) {
        bool differs =
            frm_get(typed->frm, list, i) != frm_get(old, list, i) && !isnan(frm_get(old, list, i));
        played_changed |= differs && i < used;
        rest_changed |= differs && i >= used && i < given && frm_get(typed->frm, list, i) > 0;
    }
    if (given < used && (played_changed || !same_length))
        warn(typed, list, "has %zu values and %s is %zu, so the rest are 0", given, list[-1].key,
             used);
    else if (same_length && rest_changed)
        warn(typed, list, "changed beyond its length, and %s is still %zu", list[-1].key, used);
    else if (same_length && played_changed && list->role == FRM_FRAMES)
        warn(typed, list, "changed and %s did not; it is still %zu", list[-1].key, used);
}

static bool check_list(const TypedFrm *typed, const FrmField *list, Error *error)
{
    const FrmField *length = list - 1;
    double value = frm_get(typed->frm, length, 0);
    if ((value < 0 || value > (double)list->count) &&
        value != frm_get(typed->setting->old, length, 0))
        return FAIL_LINE(error, typed->lines[length - frm_fields],
                         "%s: %.0f is not from 0 to %zu, the size of %s", length->key, value,
                         list->count, list->key);
    if (list->role == FRM_FRAMES && !check_frames(typed, list, error))
        return false;
    look_for_slips(typed, list);
    return true;
}

bool frm_read_ini(Bytes text, const FrmSetting *setting, Frm *frm, Error *error)
{
    *frm = (Frm){0};
    TypedFrm typed = {.setting = setting, .frm = frm};
    if (!ini_read(text, INI_STRICT, read_entry, &typed, error))
        return false;
    if (!typed.has_keys)
        return FAIL_LINE(error, 1, "it has no keys, so every value would become 0");
    for (const FrmField *field = frm_fields; field < frm_fields + FRM_FIELD_COUNT; field++)
        if (field->role == FRM_LENGTH && !check_list(&typed, field + 1, error))
            return false;
    return true;
}
