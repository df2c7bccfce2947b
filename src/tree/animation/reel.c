#include "reel.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/tree/tree.h"

#include <stdlib.h>

#define BODY_FOLDER "default"

Answer find_reel_sequence(Tree *tree, const Node *entry, Sequence **sequence, Error *error)
{
    if (entry->kind->type != NODE_FOLDER || !entry->sequence || !entry->sequence->find_tracks)
        return ABSENT;
    SCOPED Sequence *found = sequence_of(tree, entry, FOR_FRAMES, error);
    if (!found)
        return is_unreadable(error) ? UNREADABLE : ABSENT;
    if (found->why_read_only || !found->step_count || (found->cel_count && found->cels->mirrored))
        return ABSENT;
    *sequence = hold(found);
    return FOUND;
}

static int compare_sides(const void *one, const void *other)
{
    return ((const ReelAnimation *)one)->folder.key.side -
           ((const ReelAnimation *)other)->folder.key.side;
}

/* `action` goes in front of the names, unless it is NULL. */
static bool add_sides(Tree *tree, Reel *reel, const Listing *listing, const char *action,
                      Error *error)
{
    size_t first = reel->count;
    for (const Entry *entry = listing->entries; entry < listing->entries + listing->count;
         entry++) {
        Sequence *sequence;
        Answer answer = find_reel_sequence(tree, &entry->node, &sequence, error);
        if (answer == UNREADABLE)
            return false;
        if (answer != FOUND)
            continue;
        Name name = action ? name_format("%s/%s", action, entry->name) : entry->name;
        APPEND(reel, reel->animations, reel->count) =
            (ReelAnimation){name, entry->node, object_adopt(reel, sequence)};
        reel->step_count += sequence->step_count;
    }
    if (reel->count > first)
        qsort(&reel->animations[first], reel->count - first, sizeof(ReelAnimation), compare_sides);
    return true;
}

static bool add_action(Tree *tree, Reel *reel, const Node *folder, const char *action, Error *error)
{
    SCOPED Listing *listing = tree_list(tree, folder, error);
    return listing && add_sides(tree, reel, listing, action, error);
}

static bool list_games_part(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    return tree->game->list(tree, &node->key, listing, error);
}

/* A game that can look the folder up is spared the listing of all its weapons. */
static Answer find_body(Tree *tree, const Key *creature, Node *body, Error *error)
{
    static const NodeKind games_part = {NODE_FOLDER, .list = list_games_part};
    const Game *game = tree->game;
    Answer answer = game->lookup ? game->lookup(tree, creature, BODY_FOLDER, body, error) : ABSENT;
    if (answer != ABSENT)
        return answer;
    return tree_lookup(tree, &(Node){&games_part, .key = *creature}, BODY_FOLDER, body, error);
}

/* A body with too many steps is left empty. */
static bool add_body(Tree *tree, Reel *reel, const Listing *actions, Error *error)
{
    for (size_t i = 0; i < actions->count && reel->step_count <= MOST_STEPS_OF_A_BODY; i++) {
        const Entry *action = &actions->entries[i];
        if (!add_action(tree, reel, &action->node, action->name, error))
            return false;
    }
    if (reel->step_count > MOST_STEPS_OF_A_BODY)
        reel->count = 0;
    return true;
}

static bool add_animations(Tree *tree, Reel *reel, const Node *file, Error *error)
{
    Node body;
    Answer answer = find_body(tree, &(Key){.subject = file->key.subject}, &body, error);
    if (answer != FOUND)
        return answer != UNREADABLE;
    SCOPED Listing *actions = tree_list(tree, &body, error);
    if (!actions)
        return false;
    if (file->index == REEL_OF_BODY)
        return add_body(tree, reel, actions, error);
    for (const Entry *action = actions->entries; action < actions->entries + actions->count;
         action++)
        if (key_hash(0, &action->node.key) == key_hash(0, &file->key))
            return add_action(tree, reel, &action->node, NULL, error);
    return true;
}

static void note_palette(Reel *reel, const Palette *palette)
{
    if (!reel->palette && palette && palette->count <= PALETTE_INDEXED_MAX)
        reel->palette = palette;
    reel->is_indexed &= palette && reel->palette && palette->digest == reel->palette->digest;
}

static void measure(Reel *reel)
{
    reel->is_indexed = true;
    for (size_t i = 0; i < reel->count; i++) {
        const Sequence *sequence = reel->animations[i].sequence;
        reel->canvas = rect_union(reel->canvas, sequence->canvas);
        reel->stamp =
            hash_pointer(hash_mix(reel->stamp, sequence->stamp), reel->animations[i].name);
        for (size_t step = 0; step < sequence->step_count; step++)
            if (sequence->steps[step].cel_count)
                note_palette(reel, sequence->steps[step].palette);
    }
    reel->is_indexed &= reel->palette != NULL;
    reel->stamp = hash_mix(hash_mix(reel->stamp, (uint64_t)reel->canvas.width),
                           (uint64_t)reel->canvas.height);
}

Reel *reel_of_sides(Tree *tree, const Listing *sides, Error *error)
{
    SCOPED Reel *reel = NEW(Reel);
    if (!add_sides(tree, reel, sides, NULL, error))
        return NULL;
    measure(reel);
    return hold(reel);
}

Reel *reel_of(Tree *tree, const Node *file, Error *error)
{
    SCOPED Reel *reel = NEW(Reel);
    if (!add_animations(tree, reel, file, error))
        return NULL;
    if (!reel->count)
        return FAIL_NULL(error, ENOENT, "%s has no such animations any more", file->key.subject);
    measure(reel);
    return hold(reel);
}
