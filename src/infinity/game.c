#include "creaturefs/infinity/game.h"

#include "claim.h"
#include "resource_types.h"
#include "root_entries.h"
#include "sources.h"

#include "infinity/creature/census.h"
#include "infinity/making/forecasts.h"
#include "infinity/making/maker.h"
#include "infinity/mods/mod.h"
#include "infinity/source/key_source.h"
#include "infinity/source/resources.h"
#include "infinity/view/catalogue.h"
#include "infinity/view/folders.h"
#include "infinity/view/portrait.h"
#include "infinity/view/sprites.h"

#include "creaturefs/base/hash.h"

static Picture *load_bmp_from(void *store, Name name, Error *error)
{
    return load_picture(store, name, error);
}

static Pvrz *load_page_from(void *store, Name name, Error *error)
{
    return load_page(store, name, error);
}

static Sprite *open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error)
{
    SCOPED Roster *roster = census_roster(tree->store, error);
    if (!roster)
        return NULL;
    SpriteInputs inputs = {roster_colouring(roster, name->file), name->with, load_bmp_from,
                           load_page_from, tree->store};
    return infinity_sprite(content, &inputs, error);
}

static bool sprite_context(Tree *tree, const SpriteName *name, uint64_t *hash, Error *error)
{
    SCOPED Roster *roster = census_roster(tree->store, error);
    if (!roster)
        return false;
    Colouring colouring = roster_colouring(roster, name->file);
    unsigned traits =
        colouring.wide_ranges * 4 + colouring.false_colour * 2U + colouring.has_shadow;
    *hash = hash_mix(hash_mix(roster->shared_digest, traits),
                     name->with ? store_version(tree->store, name->with) : 0);
    return true;
}

static void start(Tree *tree)
{
    store_warn_of_barren_sources(tree->store);
}

static PaletteUse palette_use(Tree *tree, const Creature *creature, Name file)
{
    const Body *body = creature->detail;
    if (!file_set_has(body->art.files, file))
        return PALETTE_APART;
    bool is_replaced = body->colouring.false_colour || body->colouring.wide_ranges;
    for (size_t i = 0; i < body->scheme->move_count && !is_replaced; i++)
        is_replaced = body_palette(tree->store, body, &body->scheme->moves[i]);
    return is_replaced ? PALETTE_REPLACED : PALETTE_OF_BODY;
}

static const SourceKind *const archive_kinds[] = {&key_source, NULL};

const Game infinity_game = {
    .title = "Infinity Engine",
    .rules = {.game = "infinity",
              .kinds = archive_kinds,
              .add_layers = infinity_add_layers,
              .apply_patch = infinity_apply_patch,
              .is_resource = infinity_is_resource,
              .first_folder = MOD_FIRST_FOLDER,
              .unsearched_folder = MOD_UNSEARCHED_FOLDER,
              /* The Enhanced Editions on Linux find no others. */
              .is_lower_case = any_name},
    .claim = infinity_claim,
    .types = infinity_types,
    .check_name = infinity_check_name,
    .start = start,
    .catalogue = infinity_catalogue,
    .maker = &infinity_maker,
    .forecast = infinity_forecast,
    .list = infinity_list,
    .lookup = infinity_lookup,
    .list_root = infinity_list_root,
    .lookup_root = infinity_lookup_root,
    .find_animation = infinity_find_animation,
    .portrait = &infinity_portrait,
    .palette_use = palette_use,
    .open_sprite = open_sprite,
    .sprite_context = sprite_context,
};
