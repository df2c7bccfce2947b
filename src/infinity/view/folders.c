#include "folders.h"
#include "sequences.h"
#include "slot_ini.h"

#include "creaturefs/base/text.h"
#include "creaturefs/tree/animation_files.h"

#include <string.h>

static bool add_sides(const Outfit *outfit, Key key, Listing *listing, Error *error)
{
    const Body *body = outfit->body;
    const Move *move = &body->scheme->moves[key.action];
    Answer paired = find_paired_sides(outfit, move, error);
    if (paired == UNREADABLE)
        return false;
    uint16_t step = paired == FOUND ? 2 : 1;
    for (key.side = 0; key.side < SIDE_COUNT; key.side += step) {
        Answer art = find_art(outfit, &body->art, (MoveView){move, key.flags, key.side}, error);
        if (art == UNREADABLE)
            return false;
        if (art == FOUND)
            sequence_list(listing, side_name(body->layout, key.side), &move_sequence, key);
    }
    return true;
}

static bool list_sides(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    Outfit outfit;
    if (!outfit_of(tree, &node->key, &outfit, error))
        return false;
    const Scheme *scheme = outfit.body->scheme;
    /* The rows of one action follow each other. */
    for (Key key = node->key; key.action < scheme->move_count; key.action++) {
        if (strcmp(scheme->moves[key.action].action, scheme->moves[node->key.action].action) != 0)
            break;
        if (!add_sides(&outfit, key, listing, error))
            return false;
    }
    return outfit.layer_count || list_animation_files(tree, node, listing, error);
}

static bool list_doll(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)tree;
    (void)error;
    sequence_list(listing, "front", &doll_sequence, node->key);
    return true;
}

static const NodeKind action_kind = {NODE_FOLDER, .list = list_sides, .lookup = look_up_sheet};
static const NodeKind doll_kind = {NODE_FOLDER, .list = list_doll};

static void add_action(Listing *listing, const char *action, const NodeKind *kind, Key key)
{
    Name name = key.flags ? name_format("%s-%u", action, key.flags + 1U) : action;
    listing_add(listing, name, (Node){kind, .key = key});
}

/* Which variant of a move has this name, if any. */
static bool is_named(const Move *move, const char *action, uint16_t *variant)
{
    *variant = 0;
    if (!begins_with(action, move->action))
        return false;
    const char *rest = action + strlen(move->action);
    long long number;
    if (!*rest)
        return true;
    if (!(move->flags & MOVE_EACH_CYCLE) || *rest != '-' || !text_to_integer(rest + 1, &number) ||
        number < 2 || number > BAM_MOST_CYCLES)
        return false;
    *variant = (uint16_t)(number - 1);
    return true;
}

static bool has_side(const Body *body, const Move *move, const char *orientation, uint16_t *side)
{
    const Layout *layout = move->layout ? move->layout : body->layout;
    CyclePlace place;
    for (*side = 0; *side < SIDE_COUNT; ++*side)
        if ((!layout || layout_place(layout, 0, *side, &place)) &&
            strcmp(side_name(body->layout, *side), orientation) == 0)
            return true;
    return false;
}

Answer infinity_find_animation(Tree *tree, Name creature, const char *action,
                               const char *orientation, Node *folder, Error *error)
{
    Key key = {creature, .weapon = name_of(BARE_OUTFIT)};
    const Body *body = tree_body(tree, &key, error);
    if (!body)
        return error_answer(error);
    for (; key.action < body->scheme->move_count; key.action++) {
        const Move *move = &body->scheme->moves[key.action];
        if (is_named(move, action, &key.flags) && move_suits_slot(body, move) &&
            has_side(body, move, orientation, &key.side)) {
            *folder = sequence_folder(&move_sequence, key);
            return FOUND;
        }
    }
    return ABSENT;
}

static bool count_variants(const Outfit *outfit, const Move *move, size_t *count, Error *error)
{
    *count = 1;
    if (!(move->flags & MOVE_EACH_CYCLE))
        return true;
    SpriteName name = {.file = outfit->body->art.files->names[0]};
    SCOPED Sprite *sprite = tree_sprite_if_sound(outfit->tree, name, error);
    *count = sprite ? MIN(sprite->cycle_count, KEY_VARIANT_MASK) : 0;
    return sprite || !is_unreadable(error);
}

/* The next two list all that the outfit offers, or stop as soon as the listing has `most` entries.
 */

static bool add_moves(const Outfit *outfit, Key key, Listing *listing, size_t most, Error *error)
{
    const Scheme *scheme = outfit->body->scheme;
    for (key.action = 0; key.action < scheme->move_count && listing->count < most; key.action++) {
        const Move *move = &scheme->moves[key.action];
        size_t variants;
        if (!count_variants(outfit, move, &variants, error))
            return false;
        for (key.flags = 0; key.flags < variants && listing->count < most; key.flags++) {
            Answer offered = outfit_offers(outfit, move, key.flags, error);
            if (offered == UNREADABLE)
                return false;
            if (offered == FOUND)
                add_action(listing, move->action, &action_kind, key);
        }
    }
    return true;
}

static bool add_dolls(const Outfit *outfit, Key key, Listing *listing, size_t most, Error *error)
{
    const FileSet *dolls = outfit->body->dolls;
    key.action = (uint32_t)outfit->body->scheme->move_count;
    for (key.flags = 0; key.flags < dolls->count && listing->count < most; key.flags++) {
        Answer offered = outfit_offers_doll(outfit, key.flags, error);
        if (offered == UNREADABLE)
            return false;
        if (offered == FOUND)
            add_action(listing, "inventory", &doll_kind, key);
    }
    return true;
}

static bool add_actions(const Outfit *outfit, Key key, Listing *listing, size_t most, Error *error)
{
    return add_moves(outfit, key, listing, most, error) &&
           add_dolls(outfit, key, listing, most, error);
}

static bool list_actions(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    Outfit outfit;
    return outfit_of(tree, &node->key, &outfit, error) &&
           add_actions(&outfit, node->key, listing, SIZE_MAX, error);
}

static const NodeKind weapon_kind = {NODE_FOLDER, .list = list_actions};

/* An outfit has a folder if it has any action. */
static Answer find_weapon(Tree *tree, const Body *body, Key key, const char *name, Node *found,
                          Error *error)
{
    Outfit outfit;
    if (!outfit_parse(tree, body, name, &outfit))
        return ABSENT;
    SCOPED Listing *actions = NEW(Listing);
    if (!add_actions(&outfit, key, actions, 1, error))
        return UNREADABLE;
    if (!actions->count)
        return ABSENT;
    key.weapon = name_of(name);
    *found = (Node){&weapon_kind, .key = key};
    return FOUND;
}

static void add_slot_inis(const Body *body, Name subject, Listing *listing)
{
    for (size_t i = 0; i < body->slot_count; i++) {
        Name ini = body->slots[i]->ini;
        if (!ini)
            continue;
        SCOPED char *name = text_lower(ini);
        listing_add(listing, name, (Node){&slot_ini_kind, .key = {subject, .weapon = ini}});
    }
}

bool infinity_list(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    const Body *body = tree_body(tree, key, error);
    if (!body)
        return false;
    add_slot_inis(body, key->subject, listing);
    for (size_t i = 0; i <= body->layer_count; i++) {
        const char *name = i ? body->layers[i - 1].folder : BARE_OUTFIT;
        Node weapon;
        Answer answer = find_weapon(tree, body, *key, name, &weapon, error);
        if (answer == UNREADABLE)
            return false;
        if (answer == FOUND)
            listing_add(listing, name, weapon);
    }
    return true;
}

Answer infinity_lookup(Tree *tree, const Key *key, const char *name, Node *found, Error *error)
{
    const Body *body = tree_body(tree, key, error);
    if (!body)
        return error_answer(error);
    return find_weapon(tree, body, *key, name, found, error);
}
