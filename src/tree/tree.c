#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "creaturefs/store/working.h"

#include <stdlib.h>
#include <string.h>

static void destroy(void *object)
{
    Tree *tree = object;
    drop(tree->rehearsal);
    drop(tree->burst);
    drop(tree->catalogue);
    drop(tree->spare_catalogue);
}

Tree *tree_view(Tree *tree, Store *store, Store *latest)
{
    Tree *view = NEW(Tree);
    *view = (Tree){.game = tree->game,
                   .store = object_adopt(view, hold(store)),
                   .cache = store_cache(store),
                   .latest = object_adopt(view, hold(latest)),
                   .origin = tree->origin,
                   .canvases = object_adopt(view, hold(tree->canvases))};
    object_on_destroy(view, destroy);
    return view;
}

Tree *tree_open(const Game *game, const StoreOptions *options, Error *error)
{
    SCOPED Store *store = store_open(&game->rules, options, error);
    if (!store)
        return NULL;
    SCOPED Map *canvases = map_new();
    Tree *tree = tree_view(&(Tree){game, .canvases = canvases}, store, store_latest(store));
    tree->origin = tree;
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

uint64_t tree_cache_key(const Tree *tree, const Key *key)
{
    return key_hash(store_generation(tree->store), key);
}

typedef struct {
    Tree *tree;
    const Node *node;
} NodeRequest;

static void *obtain_for_node(Tree *tree, const CacheType *type, const Node *node, Error *error)
{
    uint64_t kinds = hash_pointer(key_of(node->kind), node->sequence);
    uint64_t key = hash_mix(hash_mix(tree_cache_key(tree, &node->key), kinds), node->index);
    return cache_obtain(tree->cache, type, key, &(NodeRequest){tree, node}, error);
}

/* Logs a failure, and returns whether the caller can go on without what failed. */
static bool pass_over(const Error *error)
{
    log_failure(error);
    return !is_unreadable(error);
}

static void *build_listing(const void *context, Error *error)
{
    const NodeRequest *request = context;
    SCOPED Listing *listing = NEW(Listing);
    if (!request->node->kind->list(request->tree, request->node, listing, error) &&
        !pass_over(error))
        return NULL;
    return hold(listing);
}

Listing *tree_list(Tree *tree, const Node *folder, Error *error)
{
    static const CacheType listings = {.build = build_listing};
    return obtain_for_node(tree, &listings, folder, error);
}

Answer tree_lookup(Tree *tree, const Node *folder, const char *name, Node *found, Error *error)
{
    if (folder->kind->type != NODE_FOLDER)
        return ABSENT;
    Answer answer = ABSENT;
    if (folder->kind->lookup)
        answer = folder->kind->lookup(tree, folder, name, found, error);
    if (answer == FOUND || answer == UNREADABLE)
        return answer;
    if (folder->kind->lookup_is_complete)
        return ABSENT;
    SCOPED Listing *listing = tree_list(tree, folder, error);
    if (!listing)
        return UNREADABLE;
    const Entry *entry = listing_find(listing, name);
    if (!entry)
        return ABSENT;
    *found = entry->node;
    return FOUND;
}

static Blob *make_content(Tree *tree, const Node *node, Error *error)
{
    if (!node->kind->prepare)
        return node->kind->read(tree, node, error);
    SCOPED Drawing *drawing = node->kind->prepare(tree, node, error);
    if (!drawing)
        return NULL;
    return drawing->render(drawing, error);
}

static void *read_node(const void *context, Error *error)
{
    const NodeRequest *request = context;
    Blob *content = make_content(request->tree, request->node, error);
    if (!content)
        log_failure(error);
    return content;
}

Blob *tree_read(Tree *tree, const Node *node, Error *error)
{
    static const CacheType contents = {.build = read_node};
    if (node->kind->stat || node->kind->is_live)
        return read_node(&(NodeRequest){tree, node}, error);
    /* A file that had to be read for its size is likely to be read again. */
    return obtain_for_node(tree, &contents, node, error);
}

static bool stat_by_reading(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    if (node->kind->type == NODE_FOLDER)
        return true;
    SCOPED Blob *content = tree_read(tree, node, error);
    if (!content)
        return false;
    *facts = (Facts){content->size, hash_bytes(0, bytes_of(content)), node->kind->save != NULL};
    return true;
}

bool tree_stat(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    *facts = (Facts){0};
    if (!(node->kind->stat ? node->kind->stat : stat_by_reading)(tree, node, facts, error)) {
        if (!pass_over(error))
            return false;
        facts->size = 0;
    }
    facts->writable &= !store_is_read_only(tree->store);
    return true;
}

bool is_frame_name(const char *name, size_t *number)
{
    size_t digits = strspn(name, "0123456789");
    if (!digits || digits > 9 || strcasecmp(name + digits, ".png") != 0)
        return false;
    *number = strtoul(name, NULL, 10);
    return true;
}
