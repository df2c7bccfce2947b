/* sprite.ini: what a sprite file holds besides pixels and colours, which is cycles or flags. */
#include "internal.h"

#include "creaturefs/base/text.h"
#include "creaturefs/image/sprite_patch.h"

#include <strings.h>

/* An object: the saved text. Each line is a number and its list of numbers. */
typedef struct {
    const Sprite *sprite;
    const struct Section *section;
    Map *lines; /* Lines by their number */
    size_t end; /* one past the highest */
    bool has_section;
} TypedSprite;

typedef struct {
    unsigned line;
    uint32_t *values;
    size_t count;
} Line;

typedef struct Section {
    const char *name, *comment;
    void (*print)(const Sprite *sprite, Blob *text);
    bool (*check)(const Sprite *sprite, size_t number, const Line *line, Error *error);
    bool (*write)(const TypedSprite *typed, Blob *patch, Save *save, Error *error);
} Section;

/* Cycles */

static void print_cycles(const Sprite *sprite, Blob *text)
{
    for (size_t number = 0; number < sprite->cycle_count; number++) {
        const FrameList *cycle = &sprite->cycles[number];
        blob_decimal(text, (long long)number, 0);
        blob_u8(text, '=');
        for (size_t i = 0; i < cycle->count; i++) {
            blob_append_text(text, i ? "," : "");
            blob_decimal(text, cycle->frames[i], 0);
        }
        blob_u8(text, '\n');
    }
}

static bool check_cycle(const Sprite *sprite, size_t number, const Line *line, Error *error)
{
    if (number >= sprite->kind->most_cycles)
        return FAIL(error, EINVAL, "cycle %zu: such a file holds at most %zu cycles", number,
                    sprite->kind->most_cycles);
    for (size_t i = 0; i < line->count; i++)
        if (line->values[i] >= sprite->frame_count)
            return FAIL(error, EINVAL, "cycle %zu: %u is past the last of the %zu frames", number,
                        line->values[i], sprite->frame_count);
    return true;
}

static bool is_same_cycle(const Sprite *sprite, size_t number, const Line *line)
{
    bool same = number < sprite->cycle_count && sprite->cycles[number].count == line->count;
    for (size_t i = 0; same && i < line->count; i++)
        same = sprite->cycles[number].frames[i] == line->values[i];
    return same;
}

static bool write_cycles(const TypedSprite *typed, Blob *patch, Save *save, Error *error)
{
    static const Line empty;
    const Sprite *sprite = typed->sprite;
    if (!typed->end && sprite->frame_count && sprite->cycle_count)
        return FAIL_LINE(error, 1, "it lists no cycle, such as 0=0,1,2");
    size_t left_out = 0;
    for (size_t number = 0; number < MAX(typed->end, sprite->cycle_count); number++) {
        const Line *given = map_get(typed->lines, number), *line = given ? given : &empty;
        if (is_same_cycle(sprite, number, line))
            continue;
        left_out += !given && number < sprite->cycle_count;
        patch_set_cycle(patch, number, line->values, line->count);
    }
    if (left_out)
        save_warn(save, "cycles that were left out are now empty: %zu of them", left_out);
    return true;
}

/* Flags */

static void print_flags(const Sprite *sprite, Blob *text)
{
    for (size_t frame = 0; frame < sprite->frame_count; frame++)
        if (sprite->frames[frame].flags)
            blob_printf(text, "%03zu=%u\n", frame, sprite->frames[frame].flags);
}

static bool check_flags(const Sprite *sprite, size_t number, const Line *line, Error *error)
{
    if (number >= sprite->frame_count)
        return FAIL(error, EINVAL, "%zu is past the last of the %zu frames", number,
                    sprite->frame_count);
    return (line->count == 1 && line->values[0] <= UINT8_MAX) ||
           FAIL(error, EINVAL, "frame %zu: its flags are one number, from 0 to 255", number);
}

static bool write_flags(const TypedSprite *typed, Blob *patch, Save *save, Error *error)
{
    (void)save;
    const Sprite *sprite = typed->sprite;
    for (size_t frame = 0; frame < sprite->frame_count; frame++) {
        const Line *line = map_get(typed->lines, frame);
        uint8_t flags = line ? (uint8_t)line->values[0] : 0;
        if (flags == sprite->frames[frame].flags ||
            sprite->kind->set_flags(sprite, frame, flags, patch, error))
            continue;
        error_prefix(error, "frame %zu", frame);
        error->line = line ? line->line : 0;
        return false;
    }
    return true;
}

/* The file */

/* NULL for a sprite that has neither. */
static const Section *section_of(const Sprite *sprite)
{
    static const Section cycles = {
        "cycles", "; The file's animations: each cycle's number, and its frames in playing order.",
        print_cycles, check_cycle, write_cycles};
    static const Section flags = {
        "flags", "; The frames' flags, as in 000=32 for a monochrome frame. Those left out are 0.",
        print_flags, check_flags, write_flags};
    const SpriteKind *kind = sprite->kind;
    if (kind->set_flags)
        return &flags;
    return kind->most_cycles || (sprite->cycle_count && !kind->rebuild) ? &cycles : NULL;
}

static Sprite *open_sprite(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, (SpriteName){.file = node->key.subject}, error);
    if (sprite && !section_of(sprite))
        return FAIL_NULL(error, ENOENT, "%s has no cycles or flags any more", node->key.subject);
    return hold(sprite);
}

static Blob *read_ini(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sprite *sprite = open_sprite(tree, node, error);
    if (!sprite)
        return NULL;
    const Section *section = section_of(sprite);
    bool is_editable = sprite->kind->rebuild;
    Blob *text = blob_new();
    if (is_editable)
        ini_begin(text);
    blob_printf(text, "%s%s\n[%s]\n", section->comment, is_editable ? "" : " Read only.",
                section->name);
    section->print(sprite, text);
    if (is_editable)
        ini_end(text);
    return text;
}

static bool read_number(const char *text, uint32_t *number, Error *error)
{
    long long value;
    if (!text_to_integer(text, &value) || value < 0 || value > UINT32_MAX)
        return FAIL(error, EINVAL, "\"%.40s\" is not a number from 0 on", text);
    *number = (uint32_t)value;
    return true;
}

static bool read_entry(void *context, const IniEntry *entry, Error *error)
{
    TypedSprite *typed = context;
    const char *wanted = typed->section->name;
    if (strcasecmp(entry->section, wanted) != 0)
        return FAIL(error, EINVAL, "all must be in [%s], the only section of this file", wanted);
    typed->has_section = true;
    if (!entry->key)
        return true;
    uint32_t number;
    if (!read_number(entry->key, &number, error))
        return false;
    const Line *earlier = map_get(typed->lines, number);
    if (earlier)
        return FAIL(error, EINVAL, "%u is given twice, first on line %u", number, earlier->line);
    Line *line = object_alloc(typed, 1, sizeof *line);
    line->line = entry->line;
    for (char *rest = *entry->value ? entry->value : NULL; rest;) {
        uint32_t value;
        if (!read_number(text_trim(text_split(&rest, ',')), &value, error))
            return false;
        APPEND(typed, line->values, line->count) = value;
    }
    map_put(typed->lines, number, line);
    typed->end = MAX(typed->end, (size_t)number + 1);
    return typed->section->check(typed->sprite, number, line, error);
}

static bool save_ini(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Sprite *sprite = open_sprite(tree, node, error);
    if (!sprite)
        return false;
    SCOPED TypedSprite *typed = NEW(TypedSprite);
    *typed = (TypedSprite){sprite, section_of(sprite), .lines = object_adopt(typed, map_new())};
    if (!ini_read(save->content, INI_STRICT, read_entry, typed, error))
        return false;
    if (!typed->has_section)
        return FAIL_LINE(error, 1, "the line [%s] is missing", typed->section->name);
    SCOPED Blob *patch = blob_new();
    return typed->section->write(typed, patch, save, error) &&
           save_patch(tree, save, (SpriteName){.file = node->key.subject}, patch, error);
}

void list_sprite_ini(const Sprite *sprite, Key key, Listing *listing)
{
    static const NodeKind fixed = {.read = read_ini};
    static const NodeKind editable = {
        .read = read_ini, .save = save_ini, .prove = ini_prove, .style = SAVED_AS_TEXT};
    if (section_of(sprite))
        listing_add(listing, "sprite.ini",
                    (Node){sprite->kind->rebuild ? &editable : &fixed, .key = key});
}
