#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>

static void destroy(void *object)
{
    drop(((Tree *)object)->catalogue);
}

Tree *tree_open(const Game *game, const StoreOptions *options, Error *error)
{
    Store *store = store_open(&game->rules, options, error);
    if (!store)
        return NULL;
    Tree *tree = NEW(Tree);
    tree->game = game;
    tree->store = object_adopt(tree, store);
    tree->cache = store_cache(store);
    tree->canvases = object_adopt(tree, map_new());
    object_on_destroy(tree, destroy);
    if (game->start)
        game->start(tree);
    return tree;
}

uint64_t key_hash(uint64_t seed, const Key *key)
{
    uint64_t names =
        hash_pointer(hash_pointer(hash_pointer(seed, key->subject), key->variant), key->weapon);
    return hash_mix(names, (uint64_t)key->action << 32 | (uint64_t)key->side << 16 | key->flags);
}

uint64_t tree_cache_key(const Tree *tree, const void *tag, const Key *key)
{
    return key_hash(hash_pointer(store_generation(tree->store), tag), key);
}

static uint64_t node_cache_key(const Tree *tree, const Node *node)
{
    return hash_mix(hash_pointer(tree_cache_key(tree, node->kind, &node->key), node->sequence),
                    node->index);
}

Listing *tree_list(Tree *tree, const Node *folder)
{
    uint64_t key = node_cache_key(tree, folder);
    Listing *listing = cache_get(tree->cache, key);
    if (listing)
        return listing;
    listing = NEW(Listing);
    size_t mishaps = file_mishaps();
    Error error;
    if (!folder->kind->list(tree, folder, listing, &error))
        log_once(LOG_DAMAGE, "%s", error.text);
    return file_mishaps() == mishaps ? cache_put(tree->cache, key, listing) : listing;
}

bool tree_lookup(Tree *tree, const Node *folder, const char *name, Node *found)
{
    if (folder->kind->lookup && folder->kind->lookup(tree, folder, name, found))
        return true;
    if (folder->kind->lookup_is_complete)
        return false;
    SCOPED Listing *listing = tree_list(tree, folder);
    const Entry *entry = listing_find(listing, name);
    if (entry)
        *found = entry->node;
    return entry != NULL;
}

Blob *tree_read(Tree *tree, const Node *node, Error *error)
{
    /* A file that had to be read for its size is likely to be read again. */
    bool is_kept = !node->kind->stat && !node->kind->is_live;
    uint64_t key = is_kept ? node_cache_key(tree, node) : 0;
    Blob *content = is_kept ? cache_get(tree->cache, key) : NULL;
    if (content)
        return content;
    content = node->kind->read(tree, node, error);
    if (!content)
        log_once(LOG_DAMAGE, "%s", error->text);
    return is_kept ? cache_put(tree->cache, key, content) : content;
}

Facts tree_stat(Tree *tree, const Node *node)
{
    const NodeKind *kind = node->kind;
    Facts facts = {0};
    Error error;
    if (kind->stat && !kind->stat(tree, node, &facts, &error)) {
        log_once(LOG_DAMAGE, "%s", error.text);
        facts.size = 0;
    } else if (!kind->stat && kind->type != NODE_FOLDER) {
        SCOPED Blob *content = tree_read(tree, node, &error);
        if (content)
            facts = (Facts){content->size, hash_bytes(0, bytes_of(content)), kind->save != NULL};
    }
    facts.writable &= !store_is_read_only(tree->store);
    return facts;
}

bool tree_admit(Tree *tree, const Node *folder, const char *name, NodeType type, Node *fresh)
{
    return folder->kind->admit && folder->kind->admit(tree, folder, name, type, fresh);
}

Proof tree_prove(const Node *node, Bytes content)
{
    return node->kind->prove ? node->kind->prove(content) : PROOF_NONE;
}

bool is_frame_name(const char *name, size_t *number)
{
    size_t digits = strspn(name, "0123456789");
    if (!digits || digits > 9 || strcasecmp(name + digits, ".png") != 0)
        return false;
    *number = strtoul(name, NULL, 10);
    return true;
}

bool tree_check(Tree *tree, Name name, const Blob *content, Error *error)
{
    const ResourceType *type = resource_type(tree->game->types, name);
    if (type && type->check && !type->check(tree, name, content, error))
        return FAIL_IN(error, "%s", name);
    if (!type || !type->is_sprite)
        return true;
    SCOPED Sprite *sprite = tree_sprite_from(tree, (SpriteName){.file = name}, content, error);
    return sprite && (sprite_check(sprite, error) || FAIL_IN(error, "%s", name));
}
