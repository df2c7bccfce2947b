#include "creaturefs/heroes2/game.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/heroes2/agg.h"
#include "creaturefs/heroes2/icn.h"
#include "heroes2/making/forecasts.h"
#include "heroes2/making/maker.h"
#include "heroes2/view/view.h"
#include "internal.h"

static bool palette_version(Tree *tree, const SpriteName *name, uint64_t *hash, Error *error)
{
    (void)name, (void)error;
    *hash = hash_mix(store_version(tree->store, name_of(PALETTE_FILE)),
                     store_version(tree->store, name_of(PALETTE_PICTURE)));
    return true;
}

static void *parse_palette(Name name, const Blob *content, Error *error)
{
    if (name == name_of(PALETTE_PICTURE))
        return icn_palette_from_bmp(bytes_of(content), error);
    return kb_pal_check(bytes_of(content), error) ? icn_palette(content) : NULL;
}

static Palette *palette_of(Tree *tree, Error *error)
{
    static const char *const files[] = {PALETTE_FILE, PALETTE_PICTURE};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Palette *palette =
            store_parse_if_sound(tree->store, name_of(files[i]), parse_palette, error);
        if (palette || is_unreadable(error))
            return palette;
    }
    log_once(LOG_WARNING, "there is no usable " PALETTE_FILE
                          ", so frames show a grey for each index; put that file, H2Palette.bmp or "
                          "the game's HEROES2.AGG, beside the source");
    return icn_palette(NULL);
}

static Sprite *open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error)
{
    (void)name;
    SCOPED Palette *palette = palette_of(tree, error);
    if (!palette)
        return NULL;
    return icn_open(content, palette, error);
}

/* So that a missing palette is told at once, on the terminal. */
static void start(Tree *tree)
{
    Error asked_again_later;
    drop(palette_of(tree, &asked_again_later));
}

static const SourceKind *const source_kinds[] = {&agg_source, NULL};

const Game heroes2_game = {
    .title = "Heroes of Might and Magic II",
    .rules = {"heroes2", source_kinds, heroes2_add_layers, heroes2_is_resource,
              heroes2_is_creatures_file, .apply_patch = icn_apply_patch},
    .claim = heroes2_claim,
    .types = heroes2_types,
    .check_name = agg_check_new_name,
    .start = start,
    .catalogue = heroes2_catalogue,
    .list = heroes2_list,
    .lookup = heroes2_lookup,
    .find_animation = heroes2_find_animation,
    .portrait = &heroes2_portrait,
    .maker = &heroes2_maker,
    .forecast = heroes2_forecast,
    .open_sprite = open_sprite,
    .sprite_context = palette_version,
};
