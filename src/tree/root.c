/* The top of the tree. */
#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"

#include <string.h>

static Blob *read_log(Tree *tree, const Node *node, Error *error)
{
    (void)tree, (void)node, (void)error;
    return blob_copy(log_text());
}

static bool stat_log(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    (void)tree, (void)node, (void)error;
    facts->size = log_text().size;
    return true;
}

static const NodeKind log_file = {
    .stat = stat_log, .read = read_log, .is_live = true, .exporting = EXPORTED_NEVER};

static const struct {
    const char *name;
    const NodeKind *kind;
} fixtures[] = {
    {"_sprites", &sprites_folder},
    {"_files", &files_folder},
    {"_log.txt", &log_file},
};

static bool is_shown(Tree *tree, const NodeKind *kind)
{
    for (const ResourceType *type = tree->game->types; type->extension; type++)
        if (type->is_sprite)
            return true;
    return kind != &sprites_folder;
}

static bool list_root(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    (void)node;
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    for (size_t i = 0; i < catalogue->count; i++)
        listing_add(listing, catalogue->creatures[i]->folder,
                    creature_folder((Key){.subject = catalogue->creatures[i]->id}));
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        if (is_shown(tree, fixtures[i].kind))
            listing_add(listing, fixtures[i].name, (Node){.kind = fixtures[i].kind});
    return !tree->game->list_root || tree->game->list_root(tree, listing, error);
}

static Answer look_up(Tree *tree, const Node *node, const char *name, Node *found, Error *error)
{
    (void)node;
    for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
        if (strcmp(name, fixtures[i].name) == 0) {
            *found = (Node){.kind = fixtures[i].kind};
            return is_shown(tree, found->kind) ? FOUND : ABSENT;
        }
    }
    /* Desktops ask every new mount for .Trash and the like, which must not cost a catalogue. */
    if (*name == '.')
        return ABSENT;
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return UNREADABLE;
    const Creature *creature = map_get(catalogue->by_folder, key_of(name_if_known(name)));
    if (creature) {
        *found = creature_folder((Key){.subject = creature->id});
        return FOUND;
    }
    SCOPED char *id = text_lower(name);
    creature = map_get(catalogue->by_id, key_of(name_if_known(id)));
    if (!creature && *name != '_')
        creature = map_get(catalogue->by_id, key_of(name_for_tree(bytes_of_text(name), false)));
    if (creature) {
        *found = creature_link_to(creature);
        return FOUND;
    }
    return tree->game->lookup_root ? tree->game->lookup_root(tree, name, found, error) : ABSENT;
}

Node tree_root(void)
{
    static const NodeKind root = {NODE_FOLDER, list_root, look_up, .lookup_is_complete = true};
    return (Node){.kind = &root};
}

Answer tree_find(Tree *tree, const char *path, Node *found, Error *error)
{
    SCOPED char *copy = text_format("%s", path);
    *found = tree_root();
    for (char *rest = copy; rest;) {
        const char *name = text_split(&rest, '/');
        Node folder = *found;
        Answer answer = *name ? tree_lookup(tree, &folder, name, found, error) : FOUND;
        if (answer != FOUND)
            return answer;
    }
    return FOUND;
}
