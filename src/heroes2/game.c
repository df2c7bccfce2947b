#include "creaturefs/heroes2/game.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/heroes2/agg.h"
#include "creaturefs/heroes2/icn.h"
#include "internal.h"

static bool check_palette(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    return strcmp(name, PALETTE_FILE) != 0 || kb_pal_check(bytes_of(content), error);
}

static bool check_xml(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    SCOPED SpeciesTable *table =
        heroes2_is_creatures_file(name) ? creatures_xml_parse(bytes_of(content), error) : NULL;
    return table || !heroes2_is_creatures_file(name);
}

/* The game's own kind: a type, a width, a height, then indices. */
static bool check_bitmap(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree, (void)name;
    if (bytes_begin_with(bytes_of(content), "BM"))
        return FAIL(error, EDAMAGED,
                    "offset 0: a Windows bitmap, where the game needs its own kind");
    Reader reader = reader_at(bytes_of(content), 2);
    size_t width = reader_u16(&reader);
    reader_holds(&reader, reader_u16(&reader), width);
    return reader_check(&reader, "the picture", error);
}

const ResourceType heroes2_types[] = {
    {"ICN", .is_sprite = true, .blank = icn_blank},
    {"BIN", .check = heroes2_check_bin},
    {"PAL", .check = check_palette},
    {"XML", .check = check_xml},
    {"BMP", .check = check_bitmap},
    {.extension = "82M"},
    {.extension = "TIL"},
    {.extension = "FNT"},
    {.extension = "XMI"},
    {0},
};

static uint64_t palette_version(Tree *tree, const SpriteName *name)
{
    (void)name;
    return store_version(tree->store, name_of(PALETTE_FILE));
}

static void *parse_palette(Name name, const Blob *content, Error *error)
{
    (void)name;
    return kb_pal_check(bytes_of(content), error) ? icn_palette(content) : NULL;
}

static Palette *palette_of(Tree *tree)
{
    Palette *palette = store_parse_if_sound(tree->store, name_of(PALETTE_FILE), parse_palette);
    if (!palette)
        log_once(LOG_WARNING, "there is no usable " PALETTE_FILE
                              ", so frames show a grey for each index; put that file, or "
                              "the game's HEROES2.AGG, beside the source");
    return palette ? palette : icn_palette(NULL);
}

static Sprite *open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error)
{
    (void)name;
    SCOPED Palette *palette = palette_of(tree);
    return icn_open(content, palette, error);
}

/* So that a missing palette is told at once, on the terminal. */
static void start(Tree *tree)
{
    drop(palette_of(tree));
}

static const SourceKind *const source_kinds[] = {&agg_source, NULL};

const Game heroes2_game = {
    .title = "Heroes of Might and Magic II",
    .rules = {"heroes2", source_kinds, heroes2_stack, heroes2_is_resource,
              heroes2_is_creatures_file},
    .claim = heroes2_claim,
    .types = heroes2_types,
    .check_name = agg_check_new_name,
    .start = start,
    .catalogue = heroes2_catalogue,
    .list = heroes2_list,
    .portrait = &heroes2_portrait,
    .open_sprite = open_sprite,
    .sprite_context = palette_version,
};
