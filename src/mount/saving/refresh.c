#include "mount/saving/refresh.h"

#include "creaturefs/base/hash.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/removal.h"
#include "mount/saving/refusal.h"

static void serve_anew(Mount *mount, Inode *outdated, const Node *node, Facts facts)
{
    Inode *inode = inode_renew(mount, outdated);
    inode_apply(mount, inode, EVENT_RELOADED);
    inode_set_content(mount, inode, NULL);
    inode_learn(inode, node, facts);
    inode->served_hash = 0;
    inode_touch(inode);
    inode_tidy(mount, inode);
}

void reload_file(Mount *mount, Inode *inode)
{
    if (inode->state != FILE_OUTDATED || inode->standing != ATTACHED || draft_of(inode))
        return;
    Node node;
    if (tree_lookup(mount->tree, &inode->parent->node, inode->name, &node))
        serve_anew(mount, inode, &node, tree_stat(mount->tree, &node));
    else
        inode_remove(mount, inode);
}

void reload_outdated_files(Mount *mount)
{
    mount->next_reload = NEVER;
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++)
        reload_file(mount, inodes->items[i]);
}

/* A frame's stamp changes with any frame of its file. One that an editor may have open must not
 * seem changed for that. */
static bool is_as_served(Mount *mount, const Inode *inode, const Node *node, Facts facts)
{
    if (!inode->served_hash || facts.size != inode->size || facts.writable != inode->writable)
        return false;
    Error error;
    SCOPED Blob *content = tree_read(mount->tree, node, &error);
    return content && hash_bytes(0, bytes_of(content)) == inode->served_hash;
}

static void refresh_file(Mount *mount, Inode *inode, const Node *node)
{
    Facts facts = tree_stat(mount->tree, node);
    bool is_same = facts.stamp == inode->stamp && facts.writable == inode->writable;
    /* A link is never opened, which is when the kernel drops what it has of a file. */
    if (!is_same && node->kind->type == NODE_LINK) {
        inode_remove(mount, inode);
        return;
    }
    if (!is_same && !is_as_served(mount, inode, node, facts)) {
        inode_apply(mount, inode, EVENT_TREE_CHANGED);
        if (!draft_of(inode))
            serve_anew(mount, inode, node, facts);
        return;
    }
    inode->node = *node;
    inode->stamp = facts.stamp;
}

/* A scratch file must not stand in for a frame that has since come under its name. */
static void refresh_scratch(Mount *mount, Inode *inode)
{
    Node real;
    if (has_writers(inode) || draft_of(inode)->differs ||
        !tree_lookup(mount->tree, &inode->parent->node, inode->name, &real))
        return;
    scratch_keep(mount, inode);
    note_remove(mount, inode->parent, inode->name);
    inode_remove(mount, inode);
}

static void refresh_folder(Mount *mount, Inode *folder, const Node *node);

static void refresh_real(Mount *mount, Inode *inode)
{
    /* These show what was saved, whatever the tree has. */
    if (inode->state == FILE_SAVING || file_state_is_in_batch(inode->state))
        return;
    Node found;
    bool is_there = tree_lookup(mount->tree, &inode->parent->node, inode->name, &found);
    if (!is_there && draft_of(inode))
        inode_apply(mount, inode, EVENT_TREE_CHANGED);
    else if (!is_there || found.kind->type != type_of(inode))
        inode_remove(mount, inode);
    else if (found.kind->type == NODE_FOLDER)
        refresh_folder(mount, inode, &found);
    else
        refresh_file(mount, inode, &found);
}

static void refresh_folder(Mount *mount, Inode *folder, const Node *node)
{
    Facts facts = tree_stat(mount->tree, node);
    bool is_same = facts.stamp && facts.stamp == folder->stamp;
    inode_learn(folder, node, facts);
    if (is_same)
        return;
    kernel_drop_listing(mount, folder);
    SCOPED Inodes *children = inodes_in(folder);
    for (size_t i = 0; i < children->count; i++) {
        Inode *child = children->items[i];
        if (child->standing != ATTACHED)
            continue;
        if (is_scratch(child))
            refresh_scratch(mount, child);
        else if (is_real(child))
            refresh_real(mount, child);
    }
}

/* Saved pictures now read back as the game will show them. */
static void reveal_pictures(Mount *mount)
{
    drop(mount->repeated);
    mount->repeated = map_new();
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++) {
        inode_apply(mount, inodes->items[i], EVENT_BATCH_ENDED);
        reload_file(mount, inodes->items[i]);
    }
}

void refresh_inodes(Mount *mount)
{
    Store *store = mount->tree->store;
    if (mount->generation == store_generation(store))
        return;
    mount->generation = store_generation(store);
    Node root = tree_root();
    refresh_folder(mount, mount->root, &root);
    if (!store_in_batch(store))
        reveal_pictures(mount);
}

void refresh_from_disk(Mount *mount)
{
    Store *store = mount->tree->store;
    store_take_events(store);
    mount->look_at_disk = store_watch_descriptor(store) < 0 ? clock_steady() + SECOND : NEVER;
    store_refresh(store);
    refresh_inodes(mount);
}

/* Within a batch we look only if the watch saw a change, since the repack checks the disk again. */
void refresh_before_save(Mount *mount)
{
    if (mount->batch_ends == NEVER || mount->look_at_disk != NEVER ||
        store_take_events(mount->tree->store))
        refresh_from_disk(mount);
}

bool finish_batch(Mount *mount, Error *error)
{
    mount->batch_ends = NEVER;
    bool repacked = store_end_batch(mount->tree->store, error);
    refresh_inodes(mount);
    reveal_pictures(mount);
    return repacked;
}
