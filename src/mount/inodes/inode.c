#include "mount/inodes/inode.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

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
    drop(inode->activity);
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
    mount->active = object_adopt(mount, map_new());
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
        if (inode->previous)
            inode->previous->next = inode->next;
        else
            inode->parent->children = inode->next;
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

static Inode *inode_new(Mount *mount, Inode *parent, const char *name)
{
    Inode *inode = register_inode(mount);
    inode_attach(mount, inode, parent, name);
    /* A folder's time advances with all that is in it, so a forgotten file never goes back. */
    inode->modified = parent->modified;
    return inode;
}

Inode *inode_new_served(Mount *mount, Inode *parent, const char *name, const Node *node)
{
    Facts facts;
    Error error;
    if (!tree_stat(mount->tree, node, &facts, &error)) {
        log_failure(&error);
        return NULL;
    }
    Inode *inode = inode_new(mount, parent, name);
    inode->number = hash_text(parent->number, name) >> 1;
    inode_learn(inode, node, facts);
    return inode;
}

Inode *inode_new_own(Mount *mount, Inode *parent, const char *name, FileState state, mode_t mode)
{
    Inode *inode = inode_new(mount, parent, name);
    inode->number = hash_mix(0, inode->id) >> 1;
    inode->state = (uint8_t)state;
    inode_activity(mount, inode)->mode = mode;
    return inode;
}

int inode_find(Mount *mount, Inode *parent, const char *name, Inode **found)
{
    *found = NULL;
    Inode *known = inode_child(mount, parent, name);
    if (known && is_hidden(known))
        return ENOENT;
    if (known) {
        *found = known;
        return 0;
    }
    Node node;
    Error error;
    Answer answer = tree_lookup(mount->tree, &parent->node, name, &node, &error);
    /* Told that a real name is free, a program would save into a scratch file. */
    if (answer == UNREADABLE) {
        log_failure(&error);
        return EIO;
    }
    if (answer != FOUND)
        return ENOENT;
    *found = inode_new_served(mount, parent, name, &node);
    return *found ? 0 : EIO;
}

Answer inode_look_up_again(Mount *mount, const Inode *inode, Node *node, Facts *facts, Error *error)
{
    if (inode->parent->standing != ATTACHED)
        return ABSENT;
    Answer answer = tree_lookup(mount->tree, &inode->parent->node, inode->name, node, error);
    if (answer == FOUND && !tree_stat(mount->tree, node, facts, error))
        return UNREADABLE;
    return answer;
}

static size_t *total_for(Mount *mount, const Inode *inode)
{
    return is_real(inode) ? &mount->draft_bytes : &mount->scratch_bytes;
}

static void add_to_totals(Mount *mount, const Inode *inode)
{
    if (!draft_of(inode) || inode->state == FILE_NOTE)
        return;
    *total_for(mount, inode) += draft_of(inode)->bytes->size;
    mount->scratch_names += is_scratch(inode);
}

static void take_off_totals(Mount *mount, const Inode *inode)
{
    if (!draft_of(inode) || inode->state == FILE_NOTE)
        return;
    *total_for(mount, inode) -= draft_of(inode)->bytes->size;
    mount->scratch_names -= is_scratch(inode);
}

static void enter_state(Mount *mount, Inode *inode, FileState state)
{
    take_off_totals(mount, inode);
    inode->state = (uint8_t)state;
    add_to_totals(mount, inode);
}

void inode_apply(Mount *mount, Inode *inode, FileEvent event)
{
    enter_state(mount, inode, file_state_after(inode->state, event));
}

void inode_inherit(Mount *mount, Inode *heir, const Inode *old)
{
    enter_state(mount, heir, old->state);
    inode_learn(heir, &old->node, (Facts){old->size, old->stamp, old->writable});
    heir->served_hash = old->served_hash;
    heir->pinned = true;
    if (file_state_has_own_content(old->state) && old->activity)
        inode_set_content(mount, heir, old->activity->content);
    /* The old file was waiting for its draft to end, and the heir may have none. */
    if (old->state == FILE_OUTDATED)
        mount->next_retry = clock_steady();
}

Inode *inode_succeed(Mount *mount, Inode *inode, Standing standing)
{
    inode_detach(mount, inode, standing);
    Inode *heir = inode_new(mount, inode->parent, inode->name);
    inode_inherit(mount, heir, inode);
    heir->number = inode->number;
    heir->modified = draft_of(inode) ? draft_of(inode)->modified_before : inode->modified;
    return heir;
}

static void destroy_activity(void *object)
{
    Activity *activity = object;
    drop(activity->content);
    drop(activity->draft);
}

Activity *inode_activity(Mount *mount, Inode *inode)
{
    if (!inode->activity) {
        inode->activity = NEW(Activity);
        object_on_destroy(inode->activity, destroy_activity);
        map_put(mount->active, inode->id, inode);
    }
    return inode->activity;
}

void inode_set_content(Mount *mount, Inode *inode, const Blob *content)
{
    Activity *activity = inode_activity(mount, inode);
    hold(content);
    drop(activity->content);
    activity->content = content;
    if (content)
        inode->size = (uint32_t)content->size;
}

void inode_set_draft(Mount *mount, Inode *inode, Draft *draft)
{
    Activity *activity = inode_activity(mount, inode);
    take_off_totals(mount, inode);
    drop(activity->draft);
    activity->draft = draft;
    add_to_totals(mount, inode);
}

void inode_resize_draft(Mount *mount, Inode *inode, size_t size)
{
    take_off_totals(mount, inode);
    Draft *draft = draft_of(inode);
    blob_resize(draft->bytes, size);
    /* A blob keeps its room when it is cut, and the limits count only its size. */
    if (size < draft->bytes->capacity / 2) {
        SCOPED Blob *roomy = draft->bytes;
        draft->bytes = blob_copy(bytes_of(roomy));
    }
    add_to_totals(mount, inode);
}

static bool needs_activity(const Inode *inode)
{
    if (is_open(inode))
        return true;
    return inode->standing == ATTACHED &&
           (draft_of(inode) || is_hidden(inode) || file_state_has_own_content(inode->state));
}

void inode_tidy(Mount *mount, Inode *inode)
{
    if (inode->activity && !needs_activity(inode)) {
        inode_set_draft(mount, inode, NULL);
        drop(inode->activity);
        inode->activity = NULL;
        map_put(mount->active, inode->id, NULL);
    }
    if (inode->lookups || inode->activity || inode->children ||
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
    if (!folder->parent)
        return path_join("", name);
    SCOPED char *above = inode_path(folder->parent, folder->name);
    return path_join(above, name);
}

Inodes *inodes_active(const Mount *mount)
{
    Inodes *list = NEW(Inodes);
    size_t cursor = 0;
    for (Inode *inode; (inode = map_next(mount->active, &cursor));)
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
