#include "mount/saving/refresh.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/store/changes.h"
#include "creaturefs/tree/burst.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/removal.h"
#include "mount/inodes/scratch.h"
#include "mount/saving/refusal.h"

#define RETRY_TIME SECOND

/* Returns false, which is how the functions below say that they met a read error. */
static bool try_again_later(Mount *mount, const Error *cause)
{
    log_failure(cause);
    mount->next_retry = MIN(mount->next_retry, clock_steady() + RETRY_TIME);
    return false;
}

static void serve_anew(Mount *mount, Inode *outdated, const Node *node, Facts facts)
{
    Inode *inode = inode_renew(mount, outdated);
    inode_apply(mount, inode, EVENT_RELOADED);
    inode_set_content(mount, inode, NULL);
    inode_learn(inode, node, facts);
    inode->served_hash = 0;
    inode_touch(inode);
    announce(mount, inode);
    inode_tidy(mount, inode);
}

void reload_file(Mount *mount, Inode *inode)
{
    if (inode->state != FILE_OUTDATED || inode->standing != ATTACHED || draft_of(inode))
        return;
    Node node;
    Facts facts;
    Error error;
    Answer answer = inode_look_up_again(mount, inode, &node, &facts, &error);
    if (answer == FOUND)
        serve_anew(mount, inode, &node, facts);
    else if (answer == UNREADABLE)
        try_again_later(mount, &error);
    else
        inode_remove(mount, inode);
}

typedef enum { SAME, DIFFERENT, UNKNOWN } Likeness;

static Likeness compare_with_tree(Mount *mount, const Inode *inode, const Node *node, Facts facts,
                                  Error *error)
{
    if (facts.writable != inode->writable)
        return DIFFERENT;
    if (facts.stamp == inode->stamp)
        return SAME;
    if (!inode->served_hash || (facts.size != inode->size && inode->state != FILE_TYPED))
        return DIFFERENT;
    /* A frame's stamp changes with any frame of its file. One that an editor may have open must not
     * seem changed for that. */
    SCOPED Blob *content = tree_read(mount->tree, node, error);
    if (!content)
        return is_unreadable(error) ? UNKNOWN : DIFFERENT;
    return hash_bytes(0, bytes_of(content)) == inode->served_hash ? SAME : DIFFERENT;
}

static bool refresh_file(Mount *mount, Inode *inode, const Node *node, Facts facts)
{
    Error error;
    Likeness likeness = compare_with_tree(mount, inode, node, facts, &error);
    if (likeness == UNKNOWN)
        return try_again_later(mount, &error);
    if (likeness == SAME) {
        inode->node = *node;
        inode->stamp = facts.stamp;
    } else if (node->kind->type == NODE_LINK) {
        /* The kernel drops a renewed file's content when it is opened, and a link never is. */
        inode_remove(mount, inode);
    } else {
        inode_apply(mount, inode, EVENT_TREE_CHANGED);
        if (!draft_of(inode))
            serve_anew(mount, inode, node, facts);
    }
    return true;
}

/* A scratch file must not stand in for a frame that has since come under its name. */
static bool refresh_scratch(Mount *mount, Inode *inode)
{
    if (has_writers(inode) || draft_of(inode)->differs)
        return true;
    Node real;
    Error error;
    Answer answer = tree_lookup(mount->tree, &inode->parent->node, inode->name, &real, &error);
    if (answer == UNREADABLE)
        return try_again_later(mount, &error);
    if (answer == FOUND) {
        scratch_keep(mount, inode);
        note_remove(mount, inode->parent, inode->name);
        inode_remove(mount, inode);
    }
    return true;
}

static bool refresh_folder(Mount *mount, Inode *folder, const Node *node, Facts facts);

static bool refresh_real(Mount *mount, Inode *inode)
{
    /* These show what was saved, whatever the tree has. */
    if (inode->state == FILE_SAVING || file_state_is_in_batch(inode->state))
        return true;
    Node node;
    Facts facts;
    Error error;
    Answer answer = inode_look_up_again(mount, inode, &node, &facts, &error);
    if (answer == UNREADABLE)
        return try_again_later(mount, &error);
    if (answer != FOUND && draft_of(inode)) {
        inode_apply(mount, inode, EVENT_TREE_CHANGED);
        return true;
    }
    if (answer != FOUND || node.kind->type != type_of(inode)) {
        inode_remove(mount, inode);
        return true;
    }
    if (node.kind->type == NODE_FOLDER)
        return refresh_folder(mount, inode, &node, facts);
    return refresh_file(mount, inode, &node, facts);
}

static bool refresh_folder(Mount *mount, Inode *folder, const Node *node, Facts facts)
{
    bool is_same = facts.stamp && facts.stamp == folder->stamp;
    inode_learn(folder, node, facts);
    if (is_same)
        return true;
    kernel_drop_listing(mount, folder);
    bool is_complete = true;
    SCOPED Inodes *children = inodes_in(folder);
    for (size_t i = 0; i < children->count; i++) {
        Inode *child = children->items[i];
        if (child->standing != ATTACHED)
            continue;
        if (is_scratch(child))
            is_complete &= refresh_scratch(mount, child);
        else if (is_real(child))
            is_complete &= refresh_real(mount, child);
    }
    /* The next refresh does not pass over a folder that has no stamp. */
    if (!is_complete)
        folder->stamp = 0;
    return is_complete;
}

static bool refresh_root(Mount *mount)
{
    Node root = tree_root();
    Facts facts;
    Error error;
    if (!tree_stat(mount->tree, &root, &facts, &error))
        return try_again_later(mount, &error);
    return refresh_folder(mount, mount->root, &root, facts);
}

/* Saved pictures now read back as the game will show them. */
static void reveal_pictures(Mount *mount)
{
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++) {
        inode_apply(mount, inodes->items[i], EVENT_BATCH_ENDED);
        reload_file(mount, inodes->items[i]);
    }
}

static void notice_lost_saves(Mount *mount)
{
    Error trouble;
    if (store_take_trouble(mount->tree->store, &trouble))
        return;
    mount->trouble = trouble;
    alert_user(mount, "A save is not in the game", trouble.text);
}

void refresh_inodes(Mount *mount)
{
    Store *store = mount->tree->store;
    notice_lost_saves(mount);
    bool has_changed = mount->generation != store_generation(store);
    if (!has_changed && !mount->is_behind)
        return;
    mount->generation = store_generation(store);
    mount->is_behind = !refresh_root(mount);
    if (has_changed && !store_in_batch(store))
        reveal_pictures(mount);
}

void retry_refresh(Mount *mount)
{
    mount->next_retry = NEVER;
    refresh_inodes(mount);
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++)
        reload_file(mount, inodes->items[i]);
}

void refresh_from_disk(Mount *mount)
{
    Store *store = mount->tree->store;
    store_take_events(store);
    bool is_current = store_refresh(store);
    bool is_watched = store_watch_descriptor(store) >= 0;
    mount->look_at_disk = is_current && is_watched ? NEVER : clock_steady() + RETRY_TIME;
    refresh_inodes(mount);
}

/* Between pictures we look only if the watch saw a change, since their repack checks the disk. */
void refresh_before_save(Mount *mount)
{
    if (!mount->burst_has_pictures || mount->look_at_disk != NEVER ||
        store_take_events(mount->tree->store))
        refresh_from_disk(mount);
}

void prolong_burst(Mount *mount)
{
    if (mount->burst_ends != NEVER)
        mount->burst_ends = clock_steady() + BURST_PAUSE;
}

bool finish_burst(Mount *mount, Error *error)
{
    mount->burst_ends = NEVER;
    mount->burst_has_pictures = false;
    bool repacked = tree_end_burst(mount->tree, error);
    refresh_inodes(mount);
    reveal_pictures(mount);
    return repacked;
}
