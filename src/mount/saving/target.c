#include "mount/saving/target.h"

#include "creaturefs/base/hash.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"

#define BATCH_QUIET_TIME (2 * SECOND)

bool target_find(Mount *mount, Inode *folder, const char *name, Target *target)
{
    *target = (Target){.folder = folder, .name = name};
    return folder->standing == ATTACHED &&
           (tree_lookup(mount->tree, &folder->node, name, &target->node) ||
            tree_admit(mount->tree, &folder->node, name, NODE_FILE, &target->node)) &&
           target->node.kind->type == NODE_FILE;
}

bool target_save(Mount *mount, Target *target, Bytes content, bool rehearsal, Error *error)
{
    SCOPED char *path = inode_path(target->folder, target->name);
    target->request =
        (SaveRequest){.path = path,
                      .content = content,
                      .rehearsal = rehearsal,
                      .repeated = map_get(mount->repeated, hash_text(0, path)) != NULL};
    if (tree_prove(&target->node, content) == PROOF_CUT_SHORT)
        return FAIL(error, EINVAL, "%s: it is cut short after %zu bytes%s", path, content.size,
                    target->node.kind->style == SAVED_AS_TEXT
                        ? ": it has the comment \"creaturefs: begin\" and lacks \"creaturefs: end\""
                        : "");
    bool saved = tree_save(mount->tree, &target->node, &target->request, error);
    target->request.path = NULL;
    return saved;
}

static FileEvent event_after_save(SaveStyle style, bool is_listed)
{
    if (style == SAVED_AS_PICTURE)
        return is_listed ? EVENT_PICTURE_SAVED : EVENT_FRAME_ADDED;
    return style == SAVED_AS_TEXT ? EVENT_TEXT_SAVED : EVENT_BYTES_SAVED;
}

static void show_saved(Mount *mount, const Target *target, Inode *inode, const Blob *content)
{
    Node listed;
    bool is_listed = inode->parent->standing == ATTACHED &&
                     tree_lookup(mount->tree, &inode->parent->node, inode->name, &listed);
    if (is_listed)
        inode_learn(inode, &listed, tree_stat(mount->tree, &listed));
    else
        inode_learn(inode, &target->node, (Facts){.writable = true});
    inode_apply(mount, inode, event_after_save(target->node.kind->style, is_listed));
    inode_set_content(mount, inode, content);
    inode->served_hash = hash_bytes(0, bytes_of(content));
    kernel_drop_attributes(mount, inode);
}

void target_accept(Mount *mount, const Target *target, Inode *inode)
{
    Draft *draft = draft_of(inode);
    SCOPED Blob *content = blob_copy(bytes_of(draft->bytes));
    if (target->request.changed && inode->modified == draft->modified_before)
        inode_touch(inode);
    draft->modified_before = inode->modified;
    draft->differs = false;
    inode->node = target->node;
    inode->pinned = true;
    inode_apply(mount, inode, EVENT_SAVE_ACCEPTED);

    /* If this removes the file's folder, it frees the draft too. */
    refresh_inodes(mount);
    show_saved(mount, target, inode, content);
    note_remove(mount, inode->parent, inode->name);
    if (file_state_is_in_batch(inode->state)) {
        mount->batch_ends = clock_steady() + BATCH_QUIET_TIME;
        SCOPED char *path = inode_path(inode->parent, inode->name);
        if (target->request.repeated || target->request.changed)
            map_put(mount->repeated, hash_text(0, path), mount);
    }
}
