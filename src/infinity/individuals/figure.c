#include "figure.h"

#include "infinity/creature/equipment.h"
#include "infinity/source/key.h"
#include "infinity/source/marks.h"
#include "infinity/source/resources.h"
#include "infinity/view/outfit.h"

#include <ctype.h>
#include <string.h>

#define FIRST_RANDOM_ROW 200

/* An object, which holds the items. */
typedef struct {
    const Itm *worn[CRE_MOST_WORN];
    const Itm *parts[PART_COUNT];
    const Itm *weapons[CRE_WEAPONS];
} Kit;

/* `name` may be NULL. */
static bool load_item(Store *store, Kit *kit, Name name, const Itm **item, Error *error)
{
    if (!name)
        return true;
    *item = object_adopt(kit, load_itm(store, name, error));
    return *item || !is_unreadable(error);
}

static int first_weapon(const Cre *cre, const Kit *kit, bool must_shoot)
{
    for (int i = 0; i < CRE_WEAPONS; i++)
        if (must_shoot ? kit->weapons[i] && kit->weapons[i]->shoots : cre->weapons[i] != NULL)
            return i;
    return -1;
}

/* Which of its weapons it holds, or -1. */
static int held_weapon(const Cre *cre, const Kit *kit)
{
    if (cre->choice == CRE_CHOICE_FIST)
        return -1;
    if (cre->choice >= 0 && cre->weapons[cre->choice])
        return cre->choice;
    int launcher = cre->choice == CRE_CHOICE_AMMUNITION ? first_weapon(cre, kit, true) : -1;
    return launcher >= 0 ? launcher : first_weapon(cre, kit, false);
}

static bool needs_both_hands(Store *store, const Itm *weapon)
{
    bool is_enhanced = store_marks(store, NULL) & MARK_ENHANCED;
    return weapon && (weapon->is_two_handed || (is_enhanced && weapon->is_two_handed_if_enhanced));
}

static Kit *load_kit(Store *store, const Cre *cre, CreFigure *figure, Error *error)
{
    SCOPED Kit *kit = NEW(Kit);
    for (size_t i = 0; i < CRE_WEAPONS; i++)
        if (!load_item(store, kit, cre->weapons[i], &kit->weapons[i], error))
            return NULL;
    for (size_t i = 0; i < CRE_MOST_WORN; i++)
        if (!load_item(store, kit, cre->worn[i], &kit->worn[i], error))
            return NULL;
    int held = held_weapon(cre, kit);
    figure->items[PART_BODY] = cre->armour;
    figure->items[PART_HELMET] = cre->helmet;
    figure->items[PART_WEAPON] = held < 0 ? NULL : cre->weapons[held];
    if (held < 0 || !needs_both_hands(store, kit->weapons[held]))
        figure->items[PART_OFF_HAND] = cre->off_hands[MAX(held, 0)];
    for (size_t part = 0; part < PART_COUNT; part++)
        if (!load_item(store, kit, figure->items[part], &kit->parts[part], error))
            return NULL;
    return hold(kit);
}

/* Colours */

static void apply_tint(CreFigure *figure, Tint tint)
{
    for (size_t part = 0; part < PART_COUNT; part++)
        for (size_t range = 0; range < RANGE_COUNT; range++)
            if (tint.part == TINT_EVERYTHING || (tint.part == part && tint.range == range))
                figure->dyes[part].rows[range] = tint.row;
}

/* A weapon's effects name the weapon, whichever hand holds it. */
static void apply_item(CreFigure *figure, const Itm *item, bool is_in_off_hand)
{
    for (size_t i = 0; item && i < item->tint_count; i++) {
        Tint tint = item->tints[i];
        if (is_in_off_hand && tint.part == PART_WEAPON)
            tint.part = PART_OFF_HAND;
        apply_tint(figure, tint);
    }
}

/* The game draws lots among the rows below that number. The first is taken, so that a picture stays
 * the same. */
static uint16_t drawn_row(const Table *lots, uint16_t row)
{
    if (row < FIRST_RANDOM_ROW || lots->count < 2)
        return row;
    for (size_t column = 1; column < lots->rows[0].count; column++) {
        long first = table_number(lots, 1, column);
        if (table_number(lots, 0, column) == row && first >= 0 && first <= UINT8_MAX)
            return (uint16_t)first;
    }
    return row;
}

static bool choose_dyes(Store *store, const Cre *cre, const Kit *kit, CreFigure *figure,
                        Error *error)
{
    for (size_t part = 0; part < PART_COUNT; part++)
        figure->dyes[part] = cre->dye;
    for (size_t i = 0; i < CRE_MOST_WORN; i++)
        apply_item(figure, kit->worn[i], false);
    apply_item(figure, kit->parts[PART_WEAPON], false);
    apply_item(figure, kit->parts[PART_OFF_HAND], true);
    SCOPED Table *lots = load_table(store, name_of(RANDOM_COLOURS_TABLE), error);
    if (!lots)
        return !is_unreadable(error);
    for (size_t part = 0; part < PART_COUNT; part++)
        for (size_t range = 0; range < RANGE_COUNT; range++)
            figure->dyes[part].rows[range] = drawn_row(lots, figure->dyes[part].rows[range]);
    return true;
}

/* Layers */

static const IeLayer *layer_with_code(const Body *body, const char *code, Depth depth)
{
    for (size_t i = 0; i < body->layer_count; i++) {
        const IeLayer *layer = &body->layers[i];
        if (layer->depth == depth && layer->art.code && strcmp(layer->art.code, code) == 0)
            return layer;
    }
    return NULL;
}

static const IeLayer *layer_for(const Body *body, DyedPart part, const Itm *item)
{
    static const Depth depths[PART_COUNT] = {DEPTH_BODY, DEPTH_WEAPON, DEPTH_OFF_HAND,
                                             DEPTH_HELMET};
    if (!item || !*item->appearance)
        return NULL;
    const char *code = item->appearance;
    if (body->scheme->layers == LAYERS_BY_LETTER)
        return layer_with_code(body, (char[]){code[0], 0}, depths[part]);
    const IeLayer *layer = layer_with_code(body, code, depths[part]);
    if (layer || part != PART_OFF_HAND)
        return layer;
    return layer_with_code(body, (char[]){code[0], code[1], OFF_HAND_MARK, 0}, DEPTH_OFF_HAND);
}

static void add_to_name(Blob *name, const IeLayer *layer)
{
    if (layer)
        blob_printf(name, "%s%s", name->size ? "+" : "", layer->folder);
}

/* A glow is left out: the game blends it, and drawn plainly it would hide the body. */
static bool is_always_drawn(const IeLayer *layer)
{
    return layer->depth == DEPTH_SHADOW ||
           (layer->depth == DEPTH_OVERLAY && strcmp(layer->folder, GLOW_FOLDER) != 0);
}

static Name name_outfit(const CreFigure *figure)
{
    SCOPED Blob *name = blob_new();
    for (size_t part = 0; part < PART_COUNT; part++)
        add_to_name(name, figure->layers[part]);
    for (size_t i = 0; i < figure->body->layer_count; i++)
        if (is_always_drawn(&figure->body->layers[i]))
            add_to_name(name, &figure->body->layers[i]);
    return name_of(name->size ? blob_text(name) : BARE_OUTFIT);
}

Answer figure_find_outfit(Tree *tree, const CreFigure *figure, Node *found, Error *error)
{
    Node folder = creature_folder((Key){.subject = figure->creature->id});
    return tree_lookup(tree, &folder, figure->outfit, found, error);
}

static bool dress(Tree *tree, const Kit *kit, CreFigure *figure, Error *error)
{
    for (DyedPart part = PART_WEAPON; part < PART_COUNT; part++)
        figure->layers[part] = layer_for(figure->body, part, kit->parts[part]);
    figure->outfit = name_outfit(figure);
    Node folder;
    Answer answer = figure_find_outfit(tree, figure, &folder, error);
    /* Layers may have no action in common with the files of the body that are there. */
    if (answer == ABSENT && strcmp(figure->outfit, BARE_OUTFIT) != 0) {
        memset(figure->layers, 0, sizeof figure->layers);
        figure->outfit = name_of(BARE_OUTFIT);
        answer = figure_find_outfit(tree, figure, &folder, error);
    }
    if (answer != FOUND)
        figure->body = NULL;
    return answer != UNREADABLE;
}

/* An armour's appearance begins with the digit of the body that wears it. */
static unsigned armour_level(const Itm *armour)
{
    bool has_digit = armour && isdigit((unsigned char)*armour->appearance);
    return has_digit ? (unsigned)(*armour->appearance - '0') : 1;
}

bool figure_of(Tree *tree, Name file, CreFigure *figure, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    SCOPED Cre *cre = load_cre(tree->store, file, error);
    if (!cre)
        return false;
    *figure = (CreFigure){.wide_ranges = cre->wide_ranges};
    SCOPED Kit *kit = load_kit(tree->store, cre, figure, error);
    if (!kit || !choose_dyes(tree->store, cre, kit, figure, error))
        return false;
    /* A mod's installer has yet to give its CREs their slots, so nothing is guessed for them. */
    bool is_in_mod = store_marks(tree->store, file) & MARK_MOD;
    const SlotArt *art =
        (is_in_mod ? roster_art : roster_art_drawn_for)(catalogue->detail, cre->slot);
    if (!art)
        return true;
    figure->slot = art->slot;
    figure->body = slot_art_body(art, armour_level(kit->parts[PART_BODY]));
    figure->creature = creature_of_body(catalogue, figure->body);
    return dress(tree, kit, figure, error);
}
