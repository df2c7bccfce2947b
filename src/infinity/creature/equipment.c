#include "equipment.h"

#include "infinity/source/marks.h"
#include "infinity/source/resources.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"

#include <ctype.h>
#include <string.h>

#define HEIGHT_CODE_LENGTH 3
#define CHARACTER_PREFIX_LENGTH 5 /* C, race, sex, class, armour */

static const struct {
    const char *code, *name;
} weapons[] = {
    {"A", "axe"},
    {"B", "bow"},
    {"C", "club"},
    {"D", "dagger"},
    {"F", "flail"},
    {"H", "halberd"},
    {"M", "mace"},
    {"Q", "quarterstaff"},
    {"S", "sword"},
    {"W", "warhammer"},
    {"AX", "axe"},
    {"BW", "bow"},
    {"CB", "crossbow"},
    {"CL", "club"},
    {"DD", "dagger"},
    {"FL", "flail"},
    {"FS", "flaming-sword"},
    {"HB", "halberd"},
    {"MC", "mace"},
    {"MS", "morning-star"},
    {"QS", "quarterstaff"},
    {"S1", "long-sword"},
    {"S2", "two-handed-sword"},
    {"S3", "katana"},
    {"SC", "scimitar"},
    {"SL", "sling"},
    {"SP", "spear"},
    {"SS", "short-sword"},
    {"WH", "warhammer"},
};

/* An object: the layers under one prefix. */
typedef struct {
    IeLayer *layers;
    size_t count;
} IeLayerSet;

static const char *weapon_name(const char *code, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(weapons); i++)
        if (strlen(weapons[i].code) == length && strncmp(weapons[i].code, code, length) == 0)
            return weapons[i].name;
    return NULL;
}

bool is_weapon_letter(char letter)
{
    return weapon_name(&letter, 1);
}

static bool has_file(const Artwork *art, const char *pattern)
{
    return file_set_has(art->files,
                        spell_file(pattern, (Spelling){art->prefix, .code = art->code}));
}

/* What an unknown item is shows in the actions that it is drawn for. */
static Depth guess_depth(const Artwork *art)
{
    if (has_file(art, "pwCA"))
        return DEPTH_HELMET;
    return has_file(art, "pwSS") && has_file(art, "pwA3") ? DEPTH_OFF_HAND : DEPTH_WEAPON;
}

static IeLayer describe(Artwork art, LayerStyle style)
{
    Name code = art.code;
    size_t length = MIN(strlen(code), 2);
    bool off_hand = code[length] == OFF_HAND_MARK;
    const char *weapon = weapon_name(code, length), *kind = "item";
    Depth depth = off_hand ? DEPTH_OFF_HAND : DEPTH_WEAPON;
    if (!weapon && !off_hand && style == LAYERS_BY_HEIGHT) {
        bool is_numbered = isdigit((unsigned char)code[1]);
        bool is_shield = is_numbered && *code == 'D', is_helmet = is_numbered && *code == 'H';
        kind = is_shield ? "shield" : is_helmet ? "helmet" : kind;
        depth = is_shield ? DEPTH_OFF_HAND : is_helmet ? DEPTH_HELMET : guess_depth(&art);
    }
    SCOPED char *unnamed = text_format("%s-%.2s", kind, code);
    SCOPED char *folder =
        text_format("%s%s", weapon ? weapon : unnamed, off_hand ? "-offhand" : "");
    return (IeLayer){name_for_tree(bytes_of_text(folder), false), depth, art, NULL};
}

static void mark_as_layers(RosterBuilder *builder, const FileSet *files, const Body *body)
{
    for (size_t i = 0; i < files->count; i++)
        map_put(builder->roster->layered, key_of(files->names[i]), body);
}

/* MSKASDE could be the sword's DE, but is the E file of the body's SD. */
static FileSet *without_bodies(const RosterBuilder *builder, const FileSet *files)
{
    FileSet *kept = file_set_new();
    for (size_t i = 0; i < files->count; i++)
        if (!map_get(builder->roster->owners, key_of(files->names[i])))
            file_set_add(kept, builder->store, files->names[i]);
    return kept;
}

static void try_code(RosterBuilder *builder, const Body *body, IeLayerSet *set, Artwork art,
                     Map *tried)
{
    if (map_get(tried, key_of(art.code)))
        return;
    map_put(tried, key_of(art.code), art.code);
    body_gather(builder->store, body, &art);
    SCOPED FileSet *gathered = art.files;
    art.files = object_adopt(set, without_bodies(builder, gathered));
    mark_as_layers(builder, art.files, body);
    if (art.files->count)
        APPEND(set, set->layers, set->count) = describe(art, body->scheme->layers);
}

static Name code_at(const char *text, size_t length)
{
    char code[4] = {0};
    return name_of(memcpy(code, text, length));
}

/* Borrowed. The codes to try are read off the names that begin with the prefix. */
static const IeLayerSet *layers_under(RosterBuilder *builder, const Body *body, Name prefix)
{
    uint64_t key = hash_pointer(hash_pointer(0, body->scheme), prefix);
    IeLayerSet *set = map_get(builder->layer_sets, key);
    if (set)
        return set;
    set = object_adopt(builder->roster, NEW(IeLayerSet));
    map_put(builder->layer_sets, key, set);
    LayerStyle style = body->scheme->layers;
    size_t start = strlen(prefix) + strcspn(body->scheme->moves->whole, "w") - 1;
    size_t length = style == LAYERS_BY_LETTER ? 1 : 2;
    SCOPED Map *tried = map_new();
    const Strings *names = builder->names;
    for (size_t i = names_lower_bound(names, prefix);
         i < names->count && begins_with(names->items[i], prefix); i++) {
        const char *name = names->items[i];
        /* Any other letter is more likely part of a longer prefix. */
        if (strcspn(name, ".") < start + length || (length == 1 && !is_weapon_letter(name[start])))
            continue;
        bool off_hand = style == LAYERS_BY_HEIGHT && name[start + length] == OFF_HAND_MARK;
        Artwork art = {prefix, .code = code_at(name + start, length + off_hand)};
        try_code(builder, body, set, art, tried);
    }
    return set;
}

static void add_layer(Body *body, IeLayer layer)
{
    for (size_t i = 0; i < body->layer_count; i++)
        if (body->layers[i].folder == layer.folder)
            return;
    APPEND(body, body->layers, body->layer_count) = layer;
}

/* Files like the body's own under another prefix. */
static void add_companion(RosterBuilder *builder, Body *body, Name prefix, const char *folder,
                          Depth depth)
{
    if (!prefix || prefix == body->art.prefix)
        return;
    Artwork art = {prefix, .split = body->art.split};
    body_gather(builder->store, body, &art);
    object_adopt(body, art.files);
    mark_as_layers(builder, art.files, body);
    if (art.files->count)
        add_layer(body, (IeLayer){name_of(folder), depth, art, NULL});
}

/* Characters */

static bool is_old(const Body *body)
{
    return body->scheme == &schemes[SCHEME_CHARACTER_OLD];
}

Name character_height(const Body *body)
{
    if (body->slots[0]->height)
        return body->slots[0]->height;
    const char *prefix = body->art.prefix;
    bool is_regular = strlen(prefix) >= 3 && *prefix == 'C' && strchr("FM", prefix[2]);
    char size = 'M';
    if (is_regular && strchr("DGI", prefix[1]))
        size = 'S';
    else if (is_regular && strchr("HO", prefix[1]))
        size = (char)(prefix[2] == 'M' ? 'L' : is_old(body) ? 'M' : 'N');
    return name_format("W%c%c", is_old(body) ? 'P' : 'Q', size);
}

/* A classic game draws the PLT if there is one. An Enhanced Edition still has those, but draws the
 * BAM. */
static Name find_doll(Store *store, const char *stem)
{
    Name plt = existing_file(store, stem, ".PLT"), bam = existing_file(store, stem, ".BAM");
    if (!plt || (bam && store_marks(store, NULL) & MARK_ENHANCED))
        return bam;
    return is_plt_stub(store, plt) ? bam : plt;
}

static Name layer_doll(Store *store, Name height, Name code)
{
    if (!height || strlen(height) != HEIGHT_CODE_LENGTH)
        return NULL;
    char stem[] = "WP...INV";
    stem[2] = height[2];
    memcpy(stem + 3, code, 2);
    if (code[2] == OFF_HAND_MARK)
        memcpy(stem + 5, "OIN", sizeof "OIN");
    return find_doll(store, stem);
}

static bool is_shield(const IeLayer *layer)
{
    return layer->depth == DEPTH_OFF_HAND && !layer->art.code[2];
}

static bool is_helmet(const IeLayer *layer)
{
    return layer->depth == DEPTH_HELMET;
}

static void add_layers_of_height(RosterBuilder *builder, Body *body, Name height,
                                 bool (*wanted)(const IeLayer *))
{
    const IeSlot *slot = body->slots[0];
    const IeLayerSet *set = height ? layers_under(builder, body, height) : NULL;
    for (size_t i = 0; set && i < set->count; i++) {
        IeLayer layer = set->layers[i];
        bool is_hidden = is_helmet(&layer) ? !slot->wears_helmet : slot->hides_weapons > 0;
        if (is_hidden || (wanted && !wanted(&layer)))
            continue;
        if (is_shield(&layer))
            layer.doll = layer_doll(builder->store, slot->shield_height, layer.art.code);
        if (!layer.doll)
            layer.doll = layer_doll(builder->store, height, layer.art.code);
        if (layer.doll)
            map_put(builder->roster->layered, key_of(layer.doll), body);
        add_layer(body, layer);
    }
}

static void add_doll(const RosterBuilder *builder, Body *body, const char *stem,
                     const char *variant)
{
    SCOPED char *name = text_format("%s%sINV", stem, variant);
    file_set_add(body->dolls, builder->store, find_doll(builder->store, name));
}

/* Classes that share a body have dolls of their own, and so do gnomes and half-orcs. */
static void add_class_dolls(const RosterBuilder *builder, Body *body)
{
    const char *prefix = body->art.prefix;
    if (strlen(prefix) != CHARACTER_PREFIX_LENGTH || *prefix != 'C')
        return;
    const char *races = prefix[1] == 'D' ? "DG" : prefix[1] == 'H' ? "HO" : (char[]){prefix[1], 0};
    char classes[] = {prefix[3], prefix[3] == 'B' ? 'C' : 0, 'F', 'T', 0};
    for (const char *race = races; *race; race++) {
        for (const char *class_letter = classes; *class_letter; class_letter++) {
            char stem[] = {'C', *race, prefix[2], *class_letter, prefix[4], 0};
            /* One that has a body of its own belongs there. */
            if (!existing_file(builder->store, stem, "G1.BAM"))
                add_doll(builder, body, stem, "");
        }
    }
}

static void equip_character(RosterBuilder *builder, Body *body)
{
    const IeSlot *slot = body->slots[0];
    add_layers_of_height(builder, body, slot->helmet_height, is_helmet);
    add_layers_of_height(builder, body, slot->shield_height, is_shield);
    add_layers_of_height(builder, body, character_height(body), NULL);
    if (is_old(body))
        add_companion(builder, body, slot->shadow ? slot->shadow : name_of("CSHD"), "shadow",
                      DEPTH_SHADOW);
    const char *armour = body->art.prefix + strlen(body->art.prefix) - 1;
    for (size_t i = 0; i < body->slot_count; i++)
        if (body->slots[i]->doll)
            add_doll(builder, body, body->slots[i]->doll, armour);
    add_class_dolls(builder, body);
}

static void equip_monster(RosterBuilder *builder, Body *body)
{
    const IeLayerSet *set =
        body->scheme->layers ? layers_under(builder, body, body->art.prefix) : NULL;
    for (size_t i = 0; set && i < set->count; i++)
        add_layer(body, set->layers[i]);
    const IeSlot *slot = body->slots[0];
    add_companion(builder, body, slot->shadow, "shadow", DEPTH_SHADOW);
    bool is_piece = body->scheme == &schemes[SCHEME_PLANESCAPE_PIECE];
    add_companion(builder, body, slot->overlay, is_piece ? "overlay" : GLOW_FOLDER, DEPTH_OVERLAY);
    /* Here a digit stands for a colour. */
    for (char digit[] = "0"; *digit <= '9'; ++*digit)
        add_doll(builder, body, body->art.prefix, digit);
}

void equip_body(RosterBuilder *builder, Body *body)
{
    add_doll(builder, body, body->art.prefix, "");
    if (body->scheme->layers == LAYERS_BY_HEIGHT)
        equip_character(builder, body);
    else
        equip_monster(builder, body);
    mark_as_layers(builder, body->dolls, body);
}
