/* /_files: the stored resources, byte for byte. */
#include "internal.h"

Name resource_named(const Tree *tree, const char *name)
{
    /* Editors put a dot before their lock files, and keep the extension. */
    return *name != '.' && resource_type(tree->game->types, name)
               ? name_of_resource(bytes_of_text(name))
               : NULL;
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

/* What the user was shown may be put back, sound or not. */
static bool check_content(Tree *tree, Name name, const Blob *content, const Save *save,
                          Error *error)
{
    SCOPED Blob *shown = store_read(save->shown->store, name, error);
    if (!shown && is_unreadable(error))
        return false;
    if (shown && bytes_equal(bytes_of(shown), bytes_of(content)))
        return true;
    if (!store_version(tree->store, name) && tree->game->check_name &&
        !tree->game->check_name(name, error))
        return false;
    return tree_check(tree, name, content, error);
}

static bool save_resource(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Blob *content = blob_copy(save->content);
    return check_content(tree, node->key.subject, content, save, error) &&
           save_put(save, node->key.subject, hold(content), error);
}

static const NodeKind resource_file = {
    .stat = stat_resource, .read = read_resource, .save = save_resource};

static bool list_files(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)node;
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    for (size_t i = 0; i < names->count; i++)
        listing_add(listing, names->items[i],
                    (Node){&resource_file, .key.subject = names->items[i]});
    return true;
}

static Answer look_up(Tree *tree, const Node *node, const char *name, Node *found, Error *error)
{
    (void)node, (void)error;
    *found = (Node){&resource_file, .key.subject = name_of_resource(bytes_of_text(name))};
    return store_version(tree->store, found->key.subject) ? FOUND : ABSENT;
}

static Answer admit(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh,
                    Error *error)
{
    (void)node, (void)error;
    *fresh = (Node){&resource_file, .key.subject = resource_named(tree, name)};
    return type == NODE_FILE && fresh->key.subject ? FOUND : ABSENT;
}

const NodeKind files_folder = {NODE_FOLDER,    list_files,
                               look_up,        .lookup_is_complete = true,
                               .admit = admit, .exporting = EXPORTED_NEVER};
