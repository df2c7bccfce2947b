/* A creature's folder `sounds`. */
#include "view.h"

#include "heroes2/creature/belongings.h"
#include "heroes2/format/sound.h"

#include <string.h>

/* A node's `index` is its Sound. */
static Name file_of(Tree *tree, const Node *node, Error *error)
{
    const Creature *creature = tree_creature(tree, &node->key, error);
    if (!creature)
        return NULL;
    Name file = sound_file(creature->detail, node->index);
    return file ? file : FAIL_NULL(error, ENOENT, "%s has no sounds any more", creature->folder);
}

static Blob *read_sound(Tree *tree, const Node *node, Error *error)
{
    Name file = file_of(tree, node, error);
    if (!file)
        return NULL;
    SCOPED Blob *samples = store_read(tree->store, file, error);
    return samples ? wav_from_sound(bytes_of(samples)) : NULL;
}

static bool warn_of_sharers(Tree *tree, const Node *node, Name file, Save *save, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    SCOPED Blob *sharers = blob_new();
    for (size_t i = 0; i < catalogue->count; i++) {
        const Creature *other = catalogue->creatures[i];
        if (other->id != node->key.subject && needs_sound(other->detail, node->index) &&
            sound_file(other->detail, node->index) == file)
            blob_printf(sharers, "%s%s", sharers->size ? ", " : "", other->folder);
    }
    if (sharers->size)
        save_warn(save, "%s is shared, so this also changes %s", file, blob_text(sharers));
    return true;
}

static bool save_sound(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name file = file_of(tree, node, error);
    if (!file || !check_resource_name(tree, file, error))
        return false;
    SCOPED Blob *samples = sound_from_wav(save->content, error);
    return samples && warn_of_sharers(tree, node, file, save, error) &&
           save_put(save, file, hold(samples), error);
}

static const NodeKind wav_file = {.read = read_sound, .save = save_sound};

static bool list_sounds(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    for (Node file = {&wav_file, .key = node->key}; file.index < SOUND_COUNT; file.index++) {
        Name name = file_of(tree, &file, error);
        if (!name)
            return false;
        if (store_version(tree->store, name))
            listing_add(listing, sound_title(file.index), file);
    }
    return true;
}

static Answer admit_sound(Tree *tree, const Node *node, const char *name, NodeType type,
                          Node *fresh, Error *error)
{
    (void)tree, (void)error;
    for (*fresh = (Node){&wav_file, .key = node->key}; fresh->index < SOUND_COUNT; fresh->index++)
        if (type == NODE_FILE && strcmp(name, sound_title(fresh->index)) == 0)
            return FOUND;
    return ABSENT;
}

Answer heroes2_lookup(Tree *tree, const Key *key, const char *name, Node *found, Error *error)
{
    static const NodeKind sounds_folder = {NODE_FOLDER, list_sounds, .admit = admit_sound};
    if (strcmp(name, "sounds") != 0)
        return ABSENT;
    *found = (Node){&sounds_folder, .key = *key};
    return file_of(tree, found, error) ? FOUND : error_answer(error);
}
