#include "folders.h"
#include "sequences.h"
#include "slot_ini.h"

#include "creaturefs/base/text.h"

#include <string.h>

#define PORTRAIT_SIDE 2 /* south-west */

static bool list_sides(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    Outfit outfit;
    if (!outfit_of(tree, &node->key, &outfit, error))
        return false;
    const Body *body = outfit.body;
    const Move *moves = body->scheme->moves;
    Key key = node->key;
    /* The rows of one action follow each other. */
    for (; key.action < body->scheme->move_count &&
           strcmp(moves[key.action].action, moves[node->key.action].action) == 0;
         key.action++) {
        const Move *move = &moves[key.action];
        uint16_t step = comes_in_pairs(&outfit, move) ? 2 : 1;
        for (key.side = 0; key.side < SIDE_COUNT; key.side += step)
            if (has_art(&outfit, &body->art, (MoveView){move, key.flags, key.side}))
                sequence_list(listing, side_name(body->layout, key.side), &move_sequence, key);
    }
    return true;
}

static bool list_doll(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)tree;
    (void)error;
    sequence_list(listing, "front", &doll_sequence, node->key);
    return true;
}

static const NodeKind action_kind = {NODE_FOLDER, .list = list_sides};
static const NodeKind doll_kind = {NODE_FOLDER, .list = list_doll};

static void add_action(Listing *listing, const char *action, const NodeKind *kind, Key key)
{
    Name name = key.flags ? name_format("%s-%u", action, key.flags + 1U) : action;
    listing_add(listing, name, (Node){kind, .key = key});
}

static size_t count_variants(const Outfit *outfit, const Move *move)
{
    if (!(move->flags & MOVE_EACH_CYCLE))
        return 1;
    SpriteName name = {.file = outfit->body->art.files->names[0]};
    SCOPED Sprite *sprite = tree_sprite_if_sound(outfit->tree, name);
    return sprite ? MIN(sprite_cycle_count(sprite), KEY_VARIANT_MASK) : 0;
}

/* Returns whether there is an action. Without a listing it stops at the first. */
static bool add_actions(const Outfit *outfit, Key key, Listing *listing)
{
    const Scheme *scheme = outfit->body->scheme;
    for (key.action = 0; key.action < scheme->move_count; key.action++) {
        const Move *move = &scheme->moves[key.action];
        size_t variants = count_variants(outfit, move);
        for (key.flags = 0; key.flags < variants; key.flags++) {
            if (!outfit_offers(outfit, move, key.flags))
                continue;
            if (!listing)
                return true;
            add_action(listing, move->action, &action_kind, key);
        }
    }
    for (key.flags = 0; key.flags < outfit->body->dolls->count; key.flags++) {
        if (!outfit_offers_doll(outfit, key.flags))
            continue;
        if (!listing)
            return true;
        add_action(listing, "inventory", &doll_kind, key);
    }
    return listing && listing->count;
}

static bool list_actions(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    Outfit outfit;
    if (!outfit_of(tree, &node->key, &outfit, error))
        return false;
    add_actions(&outfit, node->key, listing);
    return true;
}

static const NodeKind weapon_kind = {NODE_FOLDER, .list = list_actions};

static bool find_weapon(Tree *tree, const Body *body, Key key, const char *name, Node *found)
{
    Outfit outfit;
    if (!outfit_parse(tree, body, name, &outfit) || !add_actions(&outfit, key, NULL))
        return false;
    key.weapon = name_of(name);
    *found = (Node){&weapon_kind, .key = key};
    return true;
}

bool infinity_list(Tree *tree, const Key *key, Listing *listing, Error *error)
{
    const Body *body = tree_body(tree, key, error);
    if (!body)
        return false;
    for (size_t i = 0; i < body->slot_count; i++) {
        Key leaf = {key->subject, .weapon = body->slots[i]->ini};
        SCOPED char *name = leaf.weapon ? text_lower(leaf.weapon) : NULL;
        if (name)
            listing_add(listing, name, (Node){&slot_ini_kind, .key = leaf});
    }
    for (size_t i = 0; i <= body->layer_count; i++) {
        const char *name = i ? body->layers[i - 1].folder : BARE_OUTFIT;
        Node weapon;
        if (find_weapon(tree, body, *key, name, &weapon))
            listing_add(listing, name, weapon);
    }
    return true;
}

bool infinity_lookup(Tree *tree, const Key *key, const char *name, Node *found)
{
    Error gone;
    const Body *body = tree_body(tree, key, &gone);
    return body && find_weapon(tree, body, *key, name, found);
}

/* Sets the key to the action, or to any for NULL, from the first side that it has. */
static bool find_portrait(const Outfit *outfit, const char *action, Key *key)
{
    const Scheme *scheme = outfit->body->scheme;
    for (key->action = 0; key->action < scheme->move_count; key->action++) {
        const Move *move = &scheme->moves[key->action];
        if (action && strcmp(move->action, action) != 0)
            continue;
        for (unsigned turn = 0; turn < SIDE_COUNT; turn++) {
            key->side = (PORTRAIT_SIDE + SIDE_COUNT - turn) % SIDE_COUNT;
            if (has_art(outfit, &outfit->body->art, (MoveView){move, 0, key->side}))
                return true;
        }
    }
    return false;
}

static bool build_portrait(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                           Error *error)
{
    static const char *const actions[] = {"stand", "stance", NULL};
    Key chosen = {key->subject, .weapon = name_of(BARE_OUTFIT)};
    Outfit outfit;
    if (!outfit_of(tree, &chosen, &outfit, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (find_portrait(&outfit, actions[i], &chosen))
            return move_sequence.build(tree, &chosen, purpose, sequence, error);
    return true;
}

const SequenceKind infinity_portrait = {.build = build_portrait};
