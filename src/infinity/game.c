#include "creaturefs/infinity/game.h"

#include "creatures.h"
#include "folders.h"
#include "install.h"
#include "key.h"
#include "key_source.h"
#include "resources.h"
#include "sprites.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/path.h"

#include <string.h>

#define LONGEST_RESREF 8
#define SIGNATURE_SIZE 8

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

static const ResourceType types[] = {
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
    return resource_type(types, name);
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

/* Sources */

static bool has_signature(const char *path, const char *signature)
{
    SCOPED Blob *head = file_head(path, SIGNATURE_SIZE);
    return bytes_begin_with(bytes_of(head), signature);
}

static bool is_key(const char *path)
{
    return strcasecmp(path_base(path), "chitin.key") == 0 || has_signature(path, KEY_SIGNATURE);
}

static Claim claim_name(const char *file_name)
{
    Name name = name_of_resource(bytes_of_text(file_name));
    const ResourceType *type = resource_type(types, name);
    const char *extension = name_extension(name);
    /* Other programs have INIs and BMPs too. */
    if (!type || strcmp(extension, "BMP") == 0 || strcmp(extension, "INI") == 0)
        return is_slot_ini(name) ? CLAIM_MAYBE : CLAIM_NONE;
    return CLAIM_LOOSE_FILES;
}

static Claim claim_loose_files(const char *folder)
{
    Claim best = CLAIM_NONE;
    SCOPED Strings *names = folder ? folder_names(folder) : NULL;
    for (size_t i = 0; names && i < names->count && best < CLAIM_LOOSE_FILES; i++) {
        Claim found = claim_name(names->items[i]);
        best = MAX(best, found);
    }
    return best;
}

static Claim claim(const char *path)
{
    if (!file_facts(path).is_folder) {
        if (is_key(path))
            return CLAIM_ARCHIVE;
        return has_signature(path, "BIF") ? CLAIM_MAYBE : claim_name(path_base(path));
    }
    SCOPED char *key = install_find_key(path);
    if (key)
        return CLAIM_ARCHIVE;
    SCOPED char *override = folder_find(path, "override");
    Claim own = claim_loose_files(path), below = claim_loose_files(override);
    return MAX(own, below);
}

static bool stack_game(Store *store, const char *key, const char *folder, Error *error)
{
    return store_add(store, (Layer){&key_source, key, .guarded = true}, error) &&
           install_add_loose_folders(store, folder, error);
}

/* A mod's files lie in its folder, or in an `override` there. */
static bool stack_mod(Store *store, const char *folder, Error *error)
{
    SCOPED char *override = folder_find(folder, "override");
    return store_add(store, (Layer){&folder_source, folder, .takes = any_name}, error) &&
           (!override || !file_facts(override).is_folder ||
            store_add(store, (Layer){&folder_source, override, .takes = any_name}, error));
}

static bool stack(Store *store, const char *path, Error *error)
{
    if (file_facts(path).is_folder) {
        SCOPED char *key = install_find_key(path);
        return key ? stack_game(store, key, path, error) : stack_mod(store, path, error);
    }
    if (is_key(path)) {
        SCOPED char *key = path_resolve(path, error);
        SCOPED char *folder = key ? path_parent(key) : NULL;
        return key && stack_game(store, key, folder, error);
    }
    if (has_signature(path, "BIF"))
        return FAIL(error, EINVAL, "%s: a BIF holds no names; give the game's folder or chitin.key",
                    path);
    return store_add(store, (Layer){&file_source, .path = path}, error);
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
              .stack = stack,
              .is_resource = is_resource,
              /* The Enhanced Editions on Linux find no others. */
              .is_lower_case = any_name},
    .claim = claim,
    .types = types,
    .check_name = check_name,
    .catalogue = infinity_catalogue,
    .list = infinity_list,
    .lookup = infinity_lookup,
    .portrait = &infinity_portrait,
    .open_sprite = open_sprite,
    .sprite_context = sprite_context,
};
