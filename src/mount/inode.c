/* The table of the paths that the kernel knows. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define PRUNED_AT_ONCE 1024

static uint64_t name_key(const Inode *parent, const char *name)
{
    return hash_text(parent->id, name);
}

Inode *inode_by_id(const Mount *mount, fuse_ino_t id)
{
    return map_get(mount->by_id, id);
}

Inode *inode_child(const Mount *mount, const Inode *parent, const char *name)
{
    return map_get(mount->by_name, name_key(parent, name));
}

static void destroy_inode(void *object)
{
    Inode *inode = object;
    if (inode->name != inode->short_name)
        drop(inode->name);
    drop(inode->local);
    drop(inode->parent);
}

static Inode *register_inode(Mount *mount)
{
    Inode *inode = NEW(Inode);
    inode->id = mount->next_id++;
    inode->name = inode->short_name;
    object_on_destroy(inode, destroy_inode);
    map_put(mount->by_id, inode->id, inode);
    return inode;
}

void inodes_start(Mount *mount)
{
    mount->by_id = object_adopt(mount, map_new());
    mount->by_name = object_adopt(mount, map_new());
    mount->with_local = object_adopt(mount, map_new());
    mount->next_id = FUSE_ROOT_ID;
    Inode *root = mount->root = register_inode(mount);
    root->node = tree_root();
    root->number = FUSE_ROOT_ID;
    root->pinned = true;
    root->modified = store_modified(mount->tree->store);
}

void inodes_end(Mount *mount)
{
    size_t cursor = 0;
    for (Inode *inode; (inode = map_next(mount->by_id, &cursor));)
        drop(inode);
}

void inode_attach(Mount *mount, Inode *inode, Inode *parent, const char *name)
{
    Inode *old_parent = inode->parent;
    char *old_name = inode->name == inode->short_name ? NULL : inode->name;
    size_t size = strlen(name) + 1;
    inode->name = size <= sizeof inode->short_name ? memmove(inode->short_name, name, size)
                                                   : text_copy(bytes_of_text(name));
    inode->parent = hold(parent);
    inode->standing = ATTACHED;
    inode->previous = NULL;
    inode->next = parent->children;
    if (inode->next)
        inode->next->previous = inode;
    parent->children = inode;
    map_put(mount->by_name, name_key(parent, inode->name), inode);
    drop(old_name);
    drop(old_parent);
}

void inode_detach(Mount *mount, Inode *inode, Standing standing)
{
    if (inode->standing == ATTACHED) {
        map_put(mount->by_name, name_key(inode->parent, inode->name), NULL);
        *(inode->previous ? &inode->previous->next : &inode->parent->children) = inode->next;
        if (inode->next)
            inode->next->previous = inode->previous;
    }
    inode->standing = (uint8_t)standing;
}

void inode_learn(Inode *inode, const Node *node, Facts facts)
{
    inode->node = *node;
    inode->stamp = facts.stamp;
    inode->size = (uint32_t)facts.size;
    inode->writable = facts.writable;
}

Inode *inode_new(Mount *mount, Inode *parent, const char *name, const Node *node)
{
    Inode *inode = register_inode(mount);
    inode_attach(mount, inode, parent, name);
    /* A folder's time advances with all that is in it, so a forgotten file never goes back. */
    inode->modified = parent->modified;
    inode->number = (node ? hash_text(parent->number, name) : hash_mix(0, inode->id)) >> 1;
    if (node)
        inode_learn(inode, node, tree_stat(mount->tree, node));
    return inode;
}

Inode *inode_find(Mount *mount, Inode *parent, const char *name)
{
    Inode *inode = inode_child(mount, parent, name);
    if (inode)
        return is_hidden(inode) ? NULL : inode;
    Node node;
    return tree_lookup(mount->tree, &parent->node, name, &node)
               ? inode_new(mount, parent, name, &node)
               : NULL;
}

Inode *inode_succeed(Mount *mount, Inode *inode, Standing standing)
{
    inode_detach(mount, inode, standing);
    Inode *heir = inode_new(mount, inode->parent, inode->name, NULL);
    const Local *local = inode->local;
    inode_learn(heir, &inode->node, (Facts){inode->size, inode->stamp, inode->writable});
    heir->number = inode->number;
    heir->served = inode->served;
    heir->modified = local && local->draft ? local->draft->modified_before : inode->modified;
    heir->pinned = true;
    if (local && local->typed) {
        *inode_local(mount, heir) = (Local){.content = hold(local->content),
                                            .typed = true,
                                            .batched = local->batched,
                                            .repeated = local->repeated,
                                            .awaited = local->awaited};
    }
    return heir;
}

static void destroy_local(void *object)
{
    Local *local = object;
    drop(local->content);
    drop(local->draft);
}

Local *inode_local(Mount *mount, Inode *inode)
{
    if (!inode->local) {
        inode->local = NEW(Local);
        object_on_destroy(inode->local, destroy_local);
        map_put(mount->with_local, inode->id, inode);
    }
    return inode->local;
}

void inode_set_content(Mount *mount, Inode *inode, const Blob *content)
{
    Local *local = inode_local(mount, inode);
    hold(content);
    drop(local->content);
    local->content = content;
    if (content)
        inode->size = (uint32_t)content->size;
}

bool inode_load(Mount *mount, Inode *inode, Error *error)
{
    if (inode->origin != REAL || (inode->local && inode->local->content))
        return true;
    SCOPED Blob *content = tree_read(mount->tree, &inode->node, error);
    if (!content)
        return false;
    if (content->size != inode->size && !is_live(inode)) {
        inode->cached = false;
        attributes_changed(mount, inode);
    }
    inode_set_content(mount, inode, content);
    if (inode->writable)
        inode->served = hash_bytes(0, bytes_of(content));
    return true;
}

Bytes inode_bytes(const Inode *inode)
{
    const Blob *blob = draft_of(inode) ? draft_of(inode)->bytes
                       : inode->local  ? inode->local->content
                                       : NULL;
    return blob ? bytes_of(blob) : bytes_of_text("");
}

static bool needs_local(const Inode *inode)
{
    const Local *local = inode->local;
    return is_open(inode) ||
           (inode->standing == ATTACHED && (local->draft || local->typed || local->hidden_until));
}

void inode_tidy(Mount *mount, Inode *inode)
{
    if (inode->local && !needs_local(inode)) {
        draft_discard(mount, inode);
        drop(inode->local);
        inode->local = NULL;
        map_put(mount->with_local, inode->id, NULL);
    }
    if (inode->lookups || inode->local || inode->children ||
        (inode->pinned && inode->standing == ATTACHED) || inode_by_id(mount, inode->id) != inode)
        return;
    SCOPED Inode *parent = hold(inode->parent);
    inode_detach(mount, inode, GONE);
    mount->pruned_count -= inode->pruned;
    map_put(mount->by_id, inode->id, NULL);
    drop(inode);
    inode_tidy(mount, parent);
}

void inode_touch(Inode *inode)
{
    int64_t now = clock_wall();
    inode->modified = MAX(now, inode->modified + 1);
}

char *inode_path(const Inode *folder, const char *name)
{
    SCOPED char *above = folder->parent ? inode_path(folder->parent, folder->name) : NULL;
    return path_join(above ? above : "", name);
}

Inodes *inodes_with_local(const Mount *mount)
{
    Inodes *list = NEW(Inodes);
    size_t cursor = 0;
    for (Inode *inode; (inode = map_next(mount->with_local, &cursor));)
        APPEND(list, list->items, list->count) = object_adopt(list, hold(inode));
    return list;
}

Inodes *inodes_in(const Inode *folder)
{
    Inodes *list = NEW(Inodes);
    for (Inode *child = folder->children; child; child = child->next)
        APPEND(list, list->items, list->count) = object_adopt(list, hold(child));
    return list;
}

/* With memory to spare the kernel never forgets, and a whole game is millions of paths. Folders
 * stay, since a shell in a forgotten one would lose its way. */
void inodes_prune(Mount *mount)
{
    if (map_count(mount->by_id) - mount->pruned_count <= mount->most_inodes)
        return;
    uint64_t youngest = mount->next_id - mount->most_inodes / 4;
    for (size_t asked = 0; asked < PRUNED_AT_ONCE && mount->prune_from < youngest;) {
        Inode *inode = inode_by_id(mount, mount->prune_from++);
        if (!inode || type_of(inode) == NODE_FOLDER || inode->standing != ATTACHED ||
            inode->local || inode->pinned)
            continue;
        inode->pruned = true;
        mount->pruned_count++;
        notifier_forget(mount->notifier, inode->parent->id, inode->name);
        asked++;
    }
}
