/* /_files: the stored resources, byte for byte. */
#include "internal.h"

Name resource_named(const Tree *tree, const char *name)
{
    /* Editors put a dot before their lock files, and keep the extension. */
    return *name != '.' && resource_type(tree->game->types, name)
               ? name_of_resource(bytes_of_text(name))
               : NULL;
}

bool resource_facts(Tree *tree, Name name, Facts *facts, Error *error)
{
    facts->stamp = store_version(tree->store, name);
    facts->writable = store_can_save(tree->store, name);
    return store_size(tree->store, name, &facts->size, error);
}

static bool stat_resource(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    return resource_facts(tree, node->key.subject, facts, error);
}

static Blob *read_resource(Tree *tree, const Node *node, Error *error)
{
    return store_read(tree->store, node->key.subject, error);
}

static bool save_resource(Tree *tree, const Node *node, Save *save, Error *error)
{
    Name name = node->key.subject;
    Error absent;
    SCOPED Blob *old = store_read(tree->store, name, &absent);
    /* What is there already may be put back, sound or not. That takes back a running batch's edits.
     */
    if (old && bytes_equal(bytes_of(old), save->content)) {
        save_put(save, name, hold(old));
        return true;
    }
    if (!store_version(tree->store, name) && tree->game->check_name &&
        !tree->game->check_name(name, error))
        return false;
    SCOPED Blob *content = blob_copy(save->content);
    if (!tree_check(tree, name, content, error))
        return false;
    save_put(save, name, hold(content));
    return true;
}

static const NodeKind resource_file = {
    .stat = stat_resource, .read = read_resource, .save = save_resource};

static bool list_files(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)node, (void)error;
    const Strings *names = store_names(tree->store);
    for (size_t i = 0; i < names->count; i++)
        listing_add(listing, names->items[i],
                    (Node){&resource_file, .key.subject = names->items[i]});
    return true;
}

static bool look_up(Tree *tree, const Node *node, const char *name, Node *found)
{
    (void)node;
    *found = (Node){&resource_file, .key.subject = name_of_resource(bytes_of_text(name))};
    return store_version(tree->store, found->key.subject) != 0;
}

static bool admit(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh)
{
    (void)node;
    *fresh = (Node){&resource_file, .key.subject = resource_named(tree, name)};
    return type == NODE_FILE && fresh->key.subject;
}

const NodeKind files_folder = {NODE_FOLDER,    list_files,
                               look_up,        .lookup_is_complete = true,
                               .admit = admit, .is_internal = true};
