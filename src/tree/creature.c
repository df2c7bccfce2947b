/* What every creature's folder has, whatever the game. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/tree/animation_files.h"

#include <string.h>

static Blob *read_desktop_entry(Tree *tree, const Node *node, Error *error)
{
    (void)tree, (void)node, (void)error;
    return blob_copy(bytes_of_text("[Desktop Entry]\nIcon=./folder.png\n"));
}

static Blob *read_sprite_link(Tree *tree, const Node *node, Error *error)
{
    (void)tree, (void)error;
    Blob *target = blob_new();
    blob_printf(target, "../../_sprites/%s", node->key.subject);
    return target;
}

static Blob *read_creature_link(Tree *tree, const Node *node, Error *error)
{
    const Creature *creature = tree_creature(tree, &node->key, error);
    return creature ? blob_copy(bytes_of_text(creature->folder)) : NULL;
}

static const NodeKind desktop_entry_file = {.read = read_desktop_entry};
static const NodeKind sprite_link = {NODE_LINK, .read = read_sprite_link};

Node creature_link_to(const Creature *creature)
{
    static const NodeKind kind = {NODE_LINK, .read = read_creature_link};
    return (Node){&kind, .key.subject = creature->id};
}

static bool list_sprite_links(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    const Creature *creature = tree_creature(tree, &node->key, error);
    for (size_t i = 0; creature && i < creature->file_count; i++) {
        const CreatureFile *file = &creature->files[i];
        if (file->role == FILE_SPRITE && creature_has_file(tree, file))
            listing_add(listing, file->name, (Node){&sprite_link, .key.subject = file->name});
    }
    return creature != NULL;
}

static const NodeKind sprite_links_folder = {NODE_FOLDER, .list = list_sprite_links};

bool portrait_list(Tree *tree, const SequenceKind *kind, Key key, Listing *listing, Error *error)
{
    Node portrait = {&portrait_file, key, kind, 0};
    SCOPED Sequence *sequence = sequence_of(tree, &portrait, FOR_PREVIEW, error);
    if (!sequence)
        return !is_unreadable(error);
    if (sequence->step_count && !rect_is_empty(sequence->steps[0].box)) {
        listing_add(listing, "folder.png", portrait);
        listing_add(listing, ".directory", (Node){.kind = &desktop_entry_file});
    }
    return true;
}

static bool list_cheap_entries(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    listing_add(listing, "creature.ini", (Node){&creature_ini_file, .key = node->key});
    const SequenceKind *portrait = tree->game->portrait;
    if (portrait && !portrait_list(tree, portrait, node->key, listing, error))
        return false;
    if (!list_creature_palette(tree, &node->key, listing, error))
        return false;
    Node links = {&sprite_links_folder, .key = node->key};
    SCOPED Listing *linked = tree_list(tree, &links, error);
    if (!linked)
        return false;
    if (linked->count)
        listing_add(listing, "_sprites", links);
    return tree->game->list(tree, &node->key, listing, error);
}

/* All but the Aseprite file, which takes every sprite of the body to find. A path that only passes
 * through the folder, or asks for its picture, does not pay for that. */
static const NodeKind cheap_entries = {NODE_FOLDER, .list = list_cheap_entries};

static bool list_creature(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    SCOPED Listing *cheap = tree_list(tree, &(Node){&cheap_entries, .key = node->key}, error);
    if (!cheap)
        return false;
    for (size_t i = 0; i < cheap->count; i++)
        listing_add(listing, cheap->entries[i].name, cheap->entries[i].node);
    Node file;
    Answer answer = find_body_file(tree, &node->key, &file, error);
    if (answer == FOUND)
        listing_add(listing, ASEPRITE_NAME, file);
    return answer != UNREADABLE;
}

static Answer look_up(Tree *tree, const Node *node, const char *name, Node *found, Error *error)
{
    if (strcmp(name, ASEPRITE_NAME) == 0)
        return find_body_file(tree, &node->key, found, error);
    const Game *game = tree->game;
    Answer answer = game->lookup ? game->lookup(tree, &node->key, name, found, error) : ABSENT;
    if (answer == FOUND || answer == UNREADABLE)
        return answer;
    return tree_lookup(tree, &(Node){&cheap_entries, .key = node->key}, name, found, error);
}

static bool stat_creature(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    const Creature *creature = tree_creature(tree, &node->key, error);
    /* The catalogue does not know what a variant is made of. */
    if (!creature || node->key.variant || creature->uses_other_files)
        return creature != NULL;
    uint64_t stamp = hash_bytes(key_of(creature->id), bytes_of(creature->facts));
    for (size_t i = 0; i < creature->file_count; i++) {
        const CreatureFile *file = &creature->files[i];
        stamp = hash_mix(stamp, store_version(tree->store, file->name));
        if (file->role != FILE_USED)
            stamp = hash_mix(stamp, users_of(tree, file)->stamp);
        if (file->role != FILE_SPRITE)
            continue;
        uint64_t sprite;
        if (!sprite_stamp(tree, &(SpriteName){.file = file->name}, &sprite, error))
            return false;
        stamp = hash_mix(stamp, sprite);
    }
    facts->stamp = stamp | 1;
    return true;
}

Node creature_folder(Key key)
{
    static const NodeKind kind = {NODE_FOLDER, list_creature, look_up, .lookup_is_complete = true,
                                  .stat = stat_creature};
    return (Node){&kind, .key = key};
}
