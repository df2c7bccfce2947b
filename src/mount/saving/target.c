#include "mount/saving/target.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/scratch.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"

Answer target_find(Mount *mount, Target *target, Error *error)
{
    if (target->folder->standing != ATTACHED)
        return ABSENT;
    Answer answer = tree_find_target(mount->tree, &target->folder->node, target->name, target->type,
                                     &target->node, error);
    if (answer == ABSENT && target->type == NODE_FILE) {
        SCOPED char *path = inode_path(target->folder, target->name);
        answer = tree_find_before_burst(mount->tree, path, &target->node, error);
    }
    if (answer == UNREADABLE)
        log_failure(error);
    return answer;
}

bool target_rehearse(Mount *mount, const Target *target, Bytes content, Error *error)
{
    SCOPED char *path = inode_path(target->folder, target->name);
    SaveRequest request = {.path = path, .content = content, .type = target->type};
    return tree_rehearse(mount->tree, &request, target->writer, error);
}

bool target_save(Mount *mount, Target *target, Bytes content, Error *error)
{
    SCOPED char *path = inode_path(target->folder, target->name);
    SaveRequest request = {.path = path, .content = content, .type = target->type};
    if (!tree_save(mount->tree, &request, target->writer, error))
        return false;
    target->node = request.node;
    target->changed = request.changed;
    target->is_old_copy = request.is_old_copy;
    mount->burst_ends = clock_steady() + BURST_PAUSE;
    mount->burst_has_pictures |= request.node.kind->style == SAVED_AS_PICTURE;
    return true;
}

/* An old copy is not what the game has, so like a picture it shows only until the burst ends. */
static FileEvent event_after_save(const Target *target, bool is_listed)
{
    SaveStyle style = target->node.kind->style;
    if (style == SAVED_AS_PICTURE || target->is_old_copy)
        return is_listed ? EVENT_PICTURE_SAVED : EVENT_FRAME_ADDED;
    return style == SAVED_AS_BYTES ? EVENT_BYTES_SAVED : EVENT_TEXT_SAVED;
}

/* Returns whether the tree is known to list the file. Otherwise the file gets no stamp, so that the
 * next refresh compares its content. */
static bool learn_saved(Mount *mount, Inode *inode)
{
    Node node;
    Facts facts;
    Error error;
    if (inode_look_up_again(mount, inode, &node, &facts, &error) != FOUND) {
        inode_learn(inode, &inode->node, (Facts){.writable = true});
        return false;
    }
    inode_learn(inode, &node, facts);
    return true;
}

/* A document is never the tree's own bytes, so a refresh compares the tree with what it gives now.
 */
static uint64_t hash_to_compare(Mount *mount, const Inode *inode, const Blob *saved)
{
    if (inode->node.kind->style != SAVED_AS_DOCUMENT)
        return hash_bytes(0, bytes_of(saved));
    Error error;
    SCOPED Blob *served = tree_read(mount->tree, &inode->node, &error);
    return served ? hash_bytes(0, bytes_of(served)) : 0;
}

/* A file that is made from others, such as a glTF, does not read back as it was saved. */
static bool reads_back(Mount *mount, const Inode *inode, const Blob *saved)
{
    Error error;
    SCOPED Blob *served = tree_read(mount->tree, &inode->node, &error);
    return served && bytes_equal(bytes_of(served), bytes_of(saved));
}

void target_accept(Mount *mount, const Target *target, Inode *inode)
{
    Draft *draft = draft_of(inode);
    SCOPED Blob *content = blob_copy(bytes_of(draft->bytes));
    if (target->changed && inode->modified == draft->modified_before)
        inode_touch(inode);
    draft->modified_before = inode->modified;
    draft->differs = false;
    draft->promised = 0;
    scratch_forget(inode);
    announce_withdraw(mount, inode);
    inode->node = target->node;
    inode->pinned = true;
    inode_apply(mount, inode, EVENT_SAVE_ACCEPTED);

    /* If this removes the file's folder, it frees the draft too. */
    refresh_inodes(mount);

    bool is_listed = learn_saved(mount, inode);
    inode_apply(mount, inode, event_after_save(target, is_listed));
    inode_set_content(mount, inode, content);
    inode->served_hash = hash_to_compare(mount, inode, content);
    if (is_listed && inode->state == FILE_SERVED && !reads_back(mount, inode, content))
        inode_apply(mount, inode, EVENT_TREE_CHANGED);
    kernel_drop_attributes(mount, inode);
    note_remove(mount, inode->parent, inode->name);
    /* The time that all this took is not the writer's pause. */
    prolong_burst(mount);
}
