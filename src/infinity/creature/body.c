#include "body.h"

#include <stdio.h>
#include <string.h>

#define DRAWN_SIDES 9 /* of a file name that has the side's digit */

FileSet *file_set_new(void)
{
    FileSet *set = NEW(FileSet);
    set->members = object_adopt(set, map_new());
    return set;
}

bool file_set_has(const FileSet *set, Name name)
{
    return map_get(set->members, key_of(name));
}

bool file_set_add(FileSet *set, Store *store, Name name)
{
    if (file_set_has(set, name))
        return true;
    if (!name || !store_version(store, name))
        return false;
    map_put(set->members, key_of(name), name);
    APPEND(set, set->names, set->count) = name;
    return true;
}

size_t names_lower_bound(const Strings *names, const char *prefix)
{
    size_t low = 0, high = names->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names->items[middle], prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool begins_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

Name existing_file(Store *store, const char *stem, const char *suffix)
{
    char text[512];
    snprintf(text, sizeof text, "%s%s", stem, suffix);
    Name name = name_if_known(text);
    return name && store_version(store, name) ? name : NULL;
}

const char *move_pattern(const Move *move, const Artwork *art)
{
    return art->split ? move->split : move->whole;
}

static void gather_pattern(Store *store, const Body *body, Artwork *art, const char *pattern)
{
    unsigned sides = strchr(pattern, 'd') ? DRAWN_SIDES : 1;
    for (unsigned part = 0; part < body->parts; part++) {
        Spelling spelling = {art->prefix, art->code, .part = scheme_part_name(body->scheme, part)};
        for (; spelling.side < sides; spelling.side++) {
            Spelling east = spelling;
            east.e_file = true;
            file_set_add(art->files, store, spell_file(pattern, spelling));
            if (layout_has_e_files(body->layout))
                file_set_add(art->files, store, spell_file(pattern, east));
        }
    }
}

void body_gather(Store *store, const Body *body, Artwork *art)
{
    art->files = file_set_new();
    const char *previous = "";
    for (size_t i = 0; i < body->scheme->move_count; i++) {
        const char *pattern = move_pattern(&body->scheme->moves[i], art);
        if (art == &body->art && body->named_files[i]) {
            file_set_add(art->files, store, body->named_files[i]);
        } else if (pattern && strcmp(pattern, previous) != 0) {
            gather_pattern(store, body, art, pattern);
            previous = pattern;
        }
    }
}

static void find_named_files(Store *store, Body *body, const IeSlot *slot)
{
    for (size_t i = 0; i < body->scheme->move_count; i++) {
        Name stem = slot->action_files[i];
        if (!stem || !body->scheme->moves[i].ini_key)
            continue;
        Name with_b = existing_file(store, stem, "B.BAM");
        body->named_files[i] = with_b ? with_b : existing_file(store, stem, ".BAM");
    }
}

static void regather(Store *store, Body *body)
{
    drop(body->art.files);
    body_gather(store, body, &body->art);
}

/* A body is split if that explains a file which nothing else does. */
static void choose_split(Store *store, Body *body, int stated)
{
    body->art.split = body->scheme->can_split && stated != 0;
    regather(store, body);
    if (!body->art.split || stated != SLOT_UNSET)
        return;
    SCOPED FileSet *split = hold(body->art.files);
    body->art.split = false;
    regather(store, body);
    for (size_t i = 0; i < split->count && !body->art.split; i++)
        body->art.split = !file_set_has(body->art.files, split->names[i]);
    if (body->art.split)
        regather(store, body);
}

static void choose_layout(Store *store, Body *body, const IeSlot *slot)
{
    MirrorRule rule = body->scheme->mirror_rule;
    if (rule != MIRROR_UNLESS_EXTENDED && rule != MIRROR_IF_ASKED)
        return;
    size_t with_e_files = body->art.files->count;
    body->layout = body->scheme->mirrored_layout;
    regather(store, body);
    int stated = rule == MIRROR_IF_ASKED ? slot->mirrored : slot->extended;
    bool mirrors = stated == SLOT_UNSET ? body->art.files->count == with_e_files
                                        : (stated != 0) == (rule == MIRROR_IF_ASKED);
    if (!mirrors) {
        body->layout = body->scheme->layout;
        regather(store, body);
    }
}

static void destroy(void *object)
{
    drop(((Body *)object)->art.files);
}

/* Spares most rows of the classic table all their look-ups. */
static bool may_have_files(const Strings *names, const Scheme *scheme, Name prefix)
{
    size_t first = names_lower_bound(names, prefix);
    return *scheme->moves->whole != 'p' ||
           (first < names->count && begins_with(names->items[first], prefix));
}

Body *body_survey(Store *store, const Strings *names, const IeSlot *slot, Name prefix)
{
    const Scheme *scheme = slot->scheme;
    if (!may_have_files(names, scheme, prefix))
        return NULL;
    SCOPED Body *body = NEW(Body);
    object_on_destroy(body, destroy);
    body->scheme = scheme;
    body->art.prefix = prefix;
    body->layout = scheme->layout;
    bool slot_counts_parts = scheme->parts && !scheme->part_names && slot->parts > 0;
    body->parts = slot_counts_parts ? (unsigned)slot->parts : MAX(scheme->parts, 1);
    body->colouring = (Colouring){
        .has_shadow = !scheme->is_shadowless,
        .false_colour = slot->false_colour > 0 && scheme->layout,
        .wide_ranges = scheme->layout ? 0 : (unsigned)MAX(slot->wide_ranges, 0),
    };
    body->dolls = object_adopt(body, file_set_new());
    body_add_slot(body, slot);
    find_named_files(store, body, slot);
    choose_split(store, body, slot->split);
    choose_layout(store, body, slot);
    return body->art.files->count ? hold(body) : NULL;
}

void body_add_slot(Body *body, const IeSlot *slot)
{
    APPEND(body, body->slots, body->slot_count) = object_adopt(body, hold(slot));
}

bool body_looks_foreign(Store *store, const Body *body)
{
    for (const char *at = body->scheme->foreign; at && (at = strchr(at, 'p')); at++) {
        Name name = spell_file(at, (Spelling){.prefix = body->art.prefix});
        if (name && store_version(store, name))
            return true;
    }
    return false;
}

/* Files G1 to G5 can each have a palette of their own. */
static Name group_palette(Store *store, const IeSlot *slot, const Move *move)
{
    const char *group = move->whole ? strchr(move->whole, 'G') : NULL;
    if (!group || group[1] < '1' || group[1] > '0' + SLOT_PALETTES)
        return NULL;
    Name stated = slot->group_palettes[group[1] - '1'];
    if (stated)
        return existing_file(store, stated, ".BMP");
    if (!slot->palette)
        return NULL;
    char suffix[] = "0.BMP";
    *suffix = group[1];
    return existing_file(store, slot->palette, suffix);
}

Name slot_palette(Store *store, const IeSlot *slot, const Move *move)
{
    Name own = group_palette(store, slot, move);
    if (own || !slot->palette)
        return own;
    return existing_file(store, slot->palette, ".BMP");
}

Name body_palette(Store *store, const Body *body, const Move *move)
{
    return slot_palette(store, body->slots[0], move);
}
