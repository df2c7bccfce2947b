#include "creaturefs/infinity/game.h"

#include "creatures.h"
#include "folders.h"
#include "key_source.h"
#include "resources.h"
#include "sources.h"
#include "sprites.h"

#include "creaturefs/base/hash.h"

#include <string.h>

#define LONGEST_RESREF 8

/* Resources */

static bool check_bmp(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Bmp *bmp = bmp_read(content, error);
    return bmp;
}

static bool check_ids(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Ids *ids = ids_read(bytes_of(content), error);
    return ids;
}

static bool check_ini(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    if (!is_slot_ini(name))
        return true;
    SCOPED Slots *slots = slots_read(name, bytes_of(content), error);
    return slots;
}

static bool check_page(Tree *tree, Name name, const Blob *content, Error *error)
{
    (void)tree;
    (void)name;
    SCOPED Pvrz *page = pvrz_read(bytes_of(content), error);
    return page;
}

const ResourceType infinity_types[] = {
    {"BAM", .is_sprite = true, .blank = infinity_blank_bam},
    {"PLT", .is_sprite = true},
    {"BMP", .check = check_bmp},
    {"IDS", .check = check_ids},
    {"INI", .check = check_ini},
    {"PVRZ", .check = check_page},
    {0},
};

static bool is_resource(Name name)
{
    return resource_type(infinity_types, name);
}

static bool check_name(Name name, Error *error)
{
    size_t letters = 0;
    Name stem = name_stem(name);
    /* A letter outside ASCII is one byte to the game. */
    for (const char *at = stem; *at; at++)
        letters += (*at & 0xC0) != 0x80;
    if (strchr(stem, '.'))
        return FAIL(error, EINVAL, "the game cannot load a name with two dots");
    return (letters && letters <= LONGEST_RESREF) ||
           FAIL(error, letters ? ENAMETOOLONG : EINVAL,
                "the game's names have 1 to %d letters before the dot", LONGEST_RESREF);
}

/* Sprites */

static Bmp *load_bmp_from(void *store, Name name)
{
    return load_bmp(store, name);
}

static Pvrz *load_page_from(void *store, Name name, Error *error)
{
    return load_page(store, name, error);
}

static Sprite *open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error)
{
    Surroundings surroundings = {roster_colouring(tree_roster(tree), name->file), name->with,
                                 load_bmp_from, load_page_from, tree->store};
    return infinity_sprite(content, &surroundings, error);
}

static uint64_t sprite_context(Tree *tree, const SpriteName *name)
{
    const Roster *roster = tree_roster(tree);
    Colouring colouring = roster_colouring(roster, name->file);
    unsigned traits =
        colouring.wide_ranges * 4 + colouring.false_colour * 2U + colouring.has_shadow;
    return hash_mix(hash_mix(roster->shared_digest, traits),
                    name->with ? store_version(tree->store, name->with) : 0);
}

static const SourceKind *const archive_kinds[] = {&key_source, NULL};

const Game infinity_game = {
    .title = "Infinity Engine",
    .rules = {.game = "infinity",
              .kinds = archive_kinds,
              .stack = infinity_stack,
              .is_resource = is_resource,
              /* The Enhanced Editions on Linux find no others. */
              .is_lower_case = any_name},
    .claim = infinity_claim,
    .types = infinity_types,
    .check_name = check_name,
    .catalogue = infinity_catalogue,
    .list = infinity_list,
    .lookup = infinity_lookup,
    .portrait = &infinity_portrait,
    .open_sprite = open_sprite,
    .sprite_context = sprite_context,
};
