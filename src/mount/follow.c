/* Keeping the inodes, and the kernel's copies of them, in line with the store. */
#include "internal.h"

#include "creaturefs/base/hash.h"

/* Neither of these two waits for a request, so the main thread may send them. */
void attributes_changed(Mount *mount, const Inode *inode)
{
    if (inode->lookups || inode == mount->root)
        fuse_lowlevel_notify_inval_inode(mount->session, inode->id, -1, 0);
}

void folder_changed(Mount *mount, Inode *folder)
{
    inode_touch(folder);
    fuse_lowlevel_notify_inval_inode(mount->session, folder->id, 0, 0);
}

/* Until the notifier gets to it, the stale attributes make the kernel ask, and learn from ESTALE.
 */
static void forget_name(Mount *mount, const Inode *inode)
{
    attributes_changed(mount, inode);
    if (inode->lookups)
        notifier_forget(mount->notifier, inode->parent->id, inode->name);
}

Inode *inode_renew(Mount *mount, Inode *inode)
{
    if (!is_open(inode)) {
        inode->cached = false;
        attributes_changed(mount, inode);
        return inode;
    }
    Inode *heir = inode_succeed(mount, inode, SUPERSEDED);
    forget_name(mount, inode);
    return heir;
}

static void remove_with_children(Mount *mount, Inode *inode)
{
    SCOPED Inodes *children = inodes_in(inode);
    for (size_t i = 0; i < children->count; i++) {
        if (children->items[i]->origin == SCRATCH)
            scratch_keep(mount, children->items[i]);
        remove_with_children(mount, children->items[i]);
        attributes_changed(mount, children->items[i]);
        inode_tidy(mount, children->items[i]);
    }
    inode_detach(mount, inode, GONE);
}

void inode_remove(Mount *mount, Inode *inode)
{
    SCOPED Inode *held = hold(inode);
    remove_with_children(mount, held);
    forget_name(mount, held);
    folder_changed(mount, held->parent);
    inode_tidy(mount, held);
}

static void show(Mount *mount, Inode *inode, const Node *node, Facts facts)
{
    if (draft_of(inode)) {
        inode_local(mount, inode)->outdated = true;
        return;
    }
    inode = inode_renew(mount, inode);
    if (inode->local) {
        inode_set_content(mount, inode, NULL);
        *inode->local = (Local){.hidden_until = inode->local->hidden_until};
    }
    inode_learn(inode, node, facts);
    inode->served = 0;
    inode_touch(inode);
    inode_tidy(mount, inode);
}

void inode_show_tree(Mount *mount, Inode *inode)
{
    Node node;
    if (tree_lookup(mount->tree, &inode->parent->node, inode->name, &node))
        show(mount, inode, &node, tree_stat(mount->tree, &node));
    else if (draft_of(inode))
        inode_local(mount, inode)->outdated = true;
    else
        inode_remove(mount, inode);
}

/* A frame's stamp changes with any frame of its file. One that an editor may have open must not
 * seem changed for that. */
static bool is_as_served(Mount *mount, const Inode *inode, const Node *node, Facts facts)
{
    if (!inode->served || facts.size != inode->size || facts.writable != inode->writable)
        return false;
    Error error;
    SCOPED Blob *content = tree_read(mount->tree, node, &error);
    return content && hash_bytes(0, bytes_of(content)) == inode->served;
}

static void follow_file(Mount *mount, Inode *inode, const Node *node)
{
    Facts facts = tree_stat(mount->tree, node);
    bool is_same = facts.stamp == inode->stamp && facts.writable == inode->writable;
    /* A link is never opened, which is when the kernel drops what it has of a file. */
    if (!is_same && node->kind->type == NODE_LINK) {
        inode_remove(mount, inode);
        return;
    }
    if (!is_same && !is_as_served(mount, inode, node, facts)) {
        show(mount, inode, node, facts);
        return;
    }
    inode->node = *node;
    inode->stamp = facts.stamp;
}

/* A scratch file must not stand in for a frame that has since come under its name. */
static void follow_scratch(Mount *mount, Inode *inode)
{
    Node real;
    if (inode->local->writers || draft_of(inode)->differs ||
        !tree_lookup(mount->tree, &inode->parent->node, inode->name, &real))
        return;
    scratch_keep(mount, inode);
    note_remove(mount, inode->parent, inode->name);
    inode_remove(mount, inode);
}

static void follow_folder(Mount *mount, Inode *folder, const Node *node)
{
    Facts facts = tree_stat(mount->tree, node);
    bool is_same = facts.stamp && facts.stamp == folder->stamp;
    inode_learn(folder, node, facts);
    if (is_same)
        return;
    folder_changed(mount, folder);
    SCOPED Inodes *children = inodes_in(folder);
    for (size_t i = 0; i < children->count; i++) {
        Inode *child = children->items[i];
        if (child->origin == SCRATCH && child->standing == ATTACHED)
            follow_scratch(mount, child);
        if (child->origin != REAL || child->standing != ATTACHED ||
            (child->local && (child->local->saving || child->local->batched)))
            continue;
        Node found;
        if (!tree_lookup(mount->tree, &folder->node, child->name, &found))
            inode_show_tree(mount, child);
        else if (found.kind->type != type_of(child))
            inode_remove(mount, child);
        else if (found.kind->type == NODE_FOLDER)
            follow_folder(mount, child, &found);
        else
            follow_file(mount, child, &found);
    }
}

/* Saved pictures now read back as the game will show them. */
static void reveal_pictures(Mount *mount)
{
    SCOPED Inodes *inodes = inodes_with_local(mount);
    for (size_t i = 0; i < inodes->count; i++) {
        Inode *inode = inodes->items[i];
        if (!inode->local || !inode->local->batched || inode->local->saving ||
            inode->standing != ATTACHED)
            continue;
        inode->local->batched = inode->local->repeated = inode->local->awaited = false;
        inode_show_tree(mount, inode);
    }
}

void follow_store(Mount *mount)
{
    Store *store = mount->tree->store;
    if (mount->generation == store_generation(store))
        return;
    mount->generation = store_generation(store);
    Node root = tree_root();
    follow_folder(mount, mount->root, &root);
    if (!store_in_batch(store))
        reveal_pictures(mount);
}

void follow_disk(Mount *mount)
{
    Store *store = mount->tree->store;
    store_take_events(store);
    mount->look_at_disk = store_watch_descriptor(store) < 0 ? clock_steady() + SECOND : NEVER;
    store_refresh(store);
    follow_store(mount);
}

/* Within a batch the events are enough: its repack looks at the disk itself. */
void follow_disk_before_save(Mount *mount)
{
    if (mount->batch_ends == NEVER || mount->look_at_disk != NEVER ||
        store_take_events(mount->tree->store))
        follow_disk(mount);
}

bool end_batch(Mount *mount, Error *error)
{
    mount->batch_ends = NEVER;
    bool repacked = store_end_batch(mount->tree->store, error);
    follow_store(mount);
    reveal_pictures(mount);
    return repacked;
}
