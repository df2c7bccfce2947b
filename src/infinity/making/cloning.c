#include "cloning.h"
#include "new_names.h"

#include "infinity/creature/equipment.h"
#include "infinity/view/sprites.h"

#include <string.h>

#define DOLL_LAYERS "WP" /* with the size's letter, the prefix of a paper doll's equipment */

typedef struct {
    Tree *tree;
    Save *save;
    const Recipe *recipe;
    const Body *old;
    Name prefix;
    IeSlot *slot;
    Map *copied; /* of each file, its copy */
} Cloning;

static bool copy_file(const Cloning *cloning, Name from, Name to, Error *error)
{
    if (map_get(cloning->copied, key_of(from)) == to)
        return true;
    map_put(cloning->copied, key_of(from), to);
    if (!check_new_file(cloning->tree, to, error))
        return false;
    const Blob *content = store_read(cloning->tree->store, from, error);
    return content && save_put(cloning->save, to, content, error);
}

/* The first `old_length` bytes of its name give way to `prefix`. */
static bool copy_under(const Cloning *cloning, Name file, size_t old_length, const char *prefix,
                       Error *error)
{
    return copy_file(cloning, file, name_format("%s%s", prefix, file + old_length), error);
}

static bool copy_artwork(const Cloning *cloning, const Artwork *art, Name prefix, Error *error)
{
    for (size_t i = 0; i < art->files->count; i++)
        if (!copy_under(cloning, art->files->names[i], strlen(art->prefix), prefix, error))
            return false;
    return true;
}

/* The body */

/* The action lies in the middle of these names, and the slot lists each file. */
static bool copy_planescape_body(const Cloning *cloning, Error *error)
{
    const Body *old = cloning->old;
    cloning->slot->prefix = NULL;
    for (size_t i = 0; i < old->scheme->move_count; i++) {
        const Move *move = &old->scheme->moves[i];
        Name from = old->named_files[i];
        if (!from && move->whole)
            from = spell_file(move->whole, (Spelling){.prefix = old->art.prefix});
        if (!file_set_has(old->art.files, from))
            continue;
        Name pattern = move->whole ? move->whole : name_format("cM%02zur", i);
        Name to = spell_new_file(pattern, (Spelling){.prefix = cloning->prefix});
        cloning->slot->action_files[i] = name_stem(to);
        if (!copy_file(cloning, from, to, error))
            return false;
    }
    return true;
}

/* Of the dolls of a body that several classes share, the copy gets the first. */
static bool copy_dolls(const Cloning *cloning, Error *error)
{
    const Body *old = cloning->old;
    if (old->scheme->layers == LAYERS_BY_HEIGHT && old->dolls->count) {
        Name doll = old->dolls->names[0];
        return copy_file(cloning, doll,
                         name_format("%sINV.%s", cloning->prefix, name_extension(doll)), error);
    }
    return copy_artwork(cloning, &(Artwork){old->art.prefix, .files = old->dolls}, cloning->prefix,
                        error);
}

/* Layers */

/* Sets `key`, one of the slot's, to a prefix of the copy's own. */
static bool copy_companion(const Cloning *cloning, const IeLayer *layer, Name *key, Error *error)
{
    int length = (int)MIN(strlen(cloning->prefix), MAX(strlen(layer->art.prefix), 2) - 1);
    Name stem = name_format("%.*s", MIN(length, 3), cloning->prefix);
    *key = free_prefix(cloning->tree, stem, NULL, cloning->prefix, error);
    return *key && copy_artwork(cloning, &layer->art, *key, error);
}

static bool copy_equipment(const Cloning *cloning, const IeLayer *layer, Error *error)
{
    Name height = cloning->slot->height;
    Name dolls = name_format(DOLL_LAYERS "%c", height[strlen(DOLL_LAYERS)]);
    return copy_artwork(cloning, &layer->art, height, error) &&
           (!layer->doll || copy_under(cloning, layer->doll, strlen(dolls), dolls, error));
}

static bool copy_layer(const Cloning *cloning, const IeLayer *layer, Error *error)
{
    if (layer->depth == DEPTH_SHADOW)
        return copy_companion(cloning, layer, &cloning->slot->shadow, error);
    if (layer->depth == DEPTH_OVERLAY)
        return copy_companion(cloning, layer, &cloning->slot->overlay, error);
    if (cloning->old->scheme->layers == LAYERS_BY_HEIGHT)
        return copy_equipment(cloning, layer, error);
    return copy_artwork(cloning, &layer->art, cloning->prefix, error);
}

/* Characters of one size share their equipment, so the copy gets a size of its own. */
static bool choose_height(const Cloning *cloning, Error *error)
{
    const Body *old = cloning->old;
    IeSlot *slot = cloning->slot;
    slot->height = character_height(old);
    size_t items = 0;
    for (size_t i = 0; i < old->layer_count; i++)
        items += old->layers[i].art.code != NULL;
    if (!items)
        return true;
    const char *generation = old->scheme == &schemes[SCHEME_CHARACTER] ? "WQ" : DOLL_LAYERS;
    slot->height = free_prefix(cloning->tree, generation, DOLL_LAYERS, cloning->prefix, error);
    slot->helmet_height = slot->shield_height = slot->height;
    if (slot->height)
        recipe_note(cloning->recipe, "it shows only its own copies of %zu items, named %s...",
                    items, slot->height);
    return slot->height != NULL;
}

/* The game spells a character as its resref, with the class for the last letter, and its armour. */
static bool name_character(const Cloning *cloning, Error *error)
{
    IeSlot *slot = cloning->slot;
    int length = (int)strlen(cloning->prefix) - 1;
    slot->doll = slot->prefix = name_format("%.*s", length, cloning->prefix);
    slot->armour_levels = 1;
    if (slot->scheme == &schemes[SCHEME_CHARACTER] || slot->base_class || slot->special_class)
        slot->base_class = slot->special_class = name_of(slot->prefix + length - 1);
    if (slot->wears_helmet == SLOT_UNSET)
        slot->wears_helmet = 1;
    return choose_height(cloning, error);
}

/* Palettes */

/* A name stands for one BMP, or for one with a digit for each group of files. One that is not at
 * hand keeps its name, since it may lie in a game that we do not see. */
static bool copy_palette(const Cloning *cloning, Name *key, Error *error)
{
    static const char *const endings[SLOT_PALETTES + 1] = {".BMP",  "1.BMP", "2.BMP",
                                                           "3.BMP", "4.BMP", "5.BMP"};
    Name old = *key, own = NULL;
    for (size_t i = 0; old && i < COUNT_OF(endings); i++) {
        Name file = existing_file(cloning->tree->store, old, endings[i]);
        if (!file)
            continue;
        if (!own)
            own = free_prefix(cloning->tree, name_format("%.5s_", cloning->prefix), NULL,
                              cloning->prefix, error);
        if (!own || !copy_under(cloning, file, strlen(old), own, error))
            return false;
        *key = own;
    }
    return true;
}

static bool copy_palettes(const Cloning *cloning, Error *error)
{
    for (size_t i = 0; i < SLOT_PALETTES; i++)
        if (!copy_palette(cloning, &cloning->slot->group_palettes[i], error))
            return false;
    return copy_palette(cloning, &cloning->slot->palette, error);
}

/* The slot */

/* What was told from the files must be written down, since the game cannot tell it. */
static bool state_what_was_detected(const Cloning *cloning, Error *error)
{
    const Body *old = cloning->old;
    const Scheme *scheme = old->scheme;
    IeSlot *slot = cloning->slot;
    if (scheme->can_split)
        slot->split = old->art.split;
    if (scheme->parts && !scheme->part_names)
        slot->parts = (int)old->parts;
    if (scheme->mirror_rule == MIRROR_UNLESS_EXTENDED)
        slot->extended = old->layout == scheme->layout;
    if (scheme->mirror_rule == MIRROR_IF_ASKED)
        slot->mirrored = old->layout != scheme->layout;
    SpriteName first = {.file = old->art.files->names[0]};
    SCOPED Sprite *sprite = tree_sprite(cloning->tree, first, error);
    if (sprite && sprite_bam(sprite))
        slot->false_colour = colouring_of(sprite_bam(sprite), old->colouring).false_colour;
    return sprite != NULL;
}

bool clone_files(Tree *tree, Blueprint *blueprint, const Recipe *recipe, Save *save, Error *error)
{
    const Body *old = blueprint->like;
    SCOPED Map *copied = map_new();
    Cloning cloning = {tree, save, recipe, old, blueprint->prefix, blueprint->slot, copied};
    *blueprint->slot = *old->slots[0];
    blueprint->slot->prefix = blueprint->prefix;
    if (!has_own_ini(old->slots[0]) && !state_what_was_detected(&cloning, error))
        return false;
    if (old->scheme->layers == LAYERS_BY_HEIGHT && !name_character(&cloning, error))
        return false;
    if (old->layout ? !copy_artwork(&cloning, &old->art, cloning.prefix, error)
                    : !copy_planescape_body(&cloning, error))
        return false;
    if (!copy_dolls(&cloning, error))
        return false;
    for (size_t i = 0; i < old->layer_count; i++)
        if (!copy_layer(&cloning, &old->layers[i], error))
            return false;
    return copy_palettes(&cloning, error);
}
