#include "mount/requests/rename.h"

#include "creaturefs/base/log.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/scratch.h"
#include "mount/requests/browse.h"
#include "mount/requests/caller.h"
#include "mount/requests/names.h"
#include "mount/saving/commit.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"

#include <stdio.h>

/* The kernel's inode follows a rename, so ours does: as a scratch file, until a save makes it real.
 * Its content must have been loaded. */
static void leave_name(Mount *mount, Inode *inode)
{
    FileEvent event = draft_of(inode) ? EVENT_RENAMED_WITH_DRAFT : EVENT_RENAMED_CLEAN;
    if (is_real(inode)) {
        /* The renamed file keeps its inode number, so the name's next file needs another. */
        name_hide(mount, inode)->number ^= inode->id << 32;
        draft_begin_with(mount, inode, inode_bytes(inode));
        inode->activity->mode = 0644;
    } else {
        inode_detach(mount, inode, UNLINKED);
        note_remove(mount, inode->parent, inode->name);
    }
    inode_apply(mount, inode, event);
    draft_of(inode)->refused = 0;
    draft_of(inode)->is_backed = false;
    inode_touch(inode->parent);
}

/* A scratch file that was on disk stays there until the one that replaces it is. */
static void discard(Mount *mount, Inode *replaced, const Inode *successor)
{
    Error error;
    bool was_backed = draft_of(replaced) && draft_of(replaced)->backing;
    if (was_backed && !scratch_back(mount, successor, &error))
        log_line(LOG_WARNING, "%s", error.text);
    else
        scratch_forget(replaced);
    inode_tidy(mount, replaced);
}

static void take_name(Mount *mount, Inode *inode, Inode *folder, const char *name)
{
    Inode *replaced = inode_child(mount, folder, name);
    if (replaced)
        inode_detach(mount, replaced, UNLINKED);
    inode_attach(mount, inode, folder, name);
    if (replaced)
        discard(mount, replaced, inode);
    inode_touch(folder);
}

static void move(Mount *mount, Inode *inode, Inode *folder, const char *name)
{
    leave_name(mount, inode);
    take_name(mount, inode, folder, name);
}

/* Nothing is saved: the inode only takes over what the name showed. */
static void put_back(Mount *mount, Inode *inode, Inode *shown)
{
    SCOPED Inode *old = hold(shown);
    leave_name(mount, inode);
    scratch_forget(inode);
    inode_inherit(mount, inode, old);
    inode_set_content(mount, inode, old->activity->content);
    draft_of(inode)->differs = false;
    take_name(mount, inode, old->parent, old->name);
    kernel_drop_attributes(mount, inode);
}

static bool save_renamed(Mount *mount, const Inode *inode, Target *target, Bytes content,
                         Error *error)
{
    SCOPED char *path = inode_path(target->folder, target->name);
    const Draft *draft = draft_of(inode);
    if (draft && draft->poisoned)
        return FAIL(error, draft->poison.code, "%s: %s", path, draft->poison.text);
    if (!content.size)
        return FAIL(error, EINVAL, "%s: it would be empty", path);
    return target_save(mount, target, content, error);
}

static int refuse_rename(Mount *mount, const Target *target, Bytes content, const Error *cause)
{
    refresh_inodes(mount);
    SCOPED char *kept = NULL;
    int code = refuse(mount, target->folder, target->name, content, cause, &kept);
    /* mv words EINVAL as "to a subdirectory of itself". */
    return code == EINVAL ? EBADMSG : code;
}

static int rename_to_target(Mount *mount, Inode *inode, Target *target)
{
    Error error;
    if (!draft_of(inode) && !inode_load(mount, inode, &error))
        return EIO;
    SCOPED Blob *content = blob_copy(inode_bytes(inode));
    Inode *shown = inode_child(mount, target->folder, target->name);
    /* An editor that moves its backup back saves nothing, and nor does a copy of a file that is
     * read only or empty. */
    bool may_be_no_save =
        inode->state == FILE_BACKUP || !content->size || (shown && !shown->writable);
    if (shown && is_real(shown) && may_be_no_save) {
        bool is_loaded = inode_load(mount, shown, &error);
        if (!is_loaded && is_unreadable(&error))
            return EIO;
        if (is_loaded && bytes_equal(bytes_of(shown->activity->content), bytes_of(content))) {
            put_back(mount, inode, shown);
            return 0;
        }
    }
    int64_t modified_before = shown ? shown->modified : 0;
    if (!save_renamed(mount, inode, target, bytes_of(content), &error))
        return refuse_rename(mount, target, bytes_of(content), &error);
    move(mount, inode, target->folder, target->name);
    draft_of(inode)->modified_before = modified_before;
    target_accept(mount, target, inode);
    commit_frames_after(mount, inode);
    return 0;
}

static int rename_to_scratch(Mount *mount, Inode *inode, const Target *target)
{
    int code = inode_load_for_writing(mount, inode);
    if (code)
        return code;
    if (!is_scratch(inode) && !draft_has_room(mount, true, inode_bytes(inode).size))
        return EFBIG;
    move(mount, inode, target->folder, target->name);
    draft_of(inode)->differs = true;
    draft_of(inode)->writer = target->writer;
    return 0;
}

static int check_replaceable(Mount *mount, const Target *target, unsigned flags)
{
    if (flags & ~(unsigned)RENAME_NOREPLACE)
        return EINVAL;
    Inode *replaced;
    int code = inode_find(mount, target->folder, target->name, &replaced);
    if (code)
        return code == ENOENT ? 0 : code;
    if (flags)
        return EEXIST;
    return type_of(replaced) == NODE_FILE ? 0 : EPERM;
}

static int rename_file(Mount *mount, Inode *inode, Target *target, unsigned flags)
{
    /* The kernel moves the inode that it has under the old name, which must be this one. */
    if (!inode->lookups)
        return ESTALE;
    int code = check_replaceable(mount, target, flags);
    if (code)
        return code;
    Error error;
    Answer answer = target_find(mount, target, &error);
    if (answer == UNREADABLE)
        return EIO;
    if (answer == FOUND)
        code = rename_to_target(mount, inode, target);
    else
        code = rename_to_scratch(mount, inode, target);
    if (!code && !has_writers(inode))
        commit_and_end_draft(mount, inode);
    return code;
}

void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
               const char *new_name, unsigned flags)
{
    Mount *mount = mount_of(request);
    refresh_before_save(mount);
    prolong_burst(mount);
    Inode *from = folder_for(request, parent);
    if (!from)
        return;
    /* Held, since the save may take the folder away. */
    SCOPED Inode *to = hold(folder_for(request, new_parent));
    if (!to)
        return;
    Target target = {
        .folder = to, .name = new_name, .writer = caller_thread_group(fuse_req_ctx(request)->pid)};
    Inode *found;
    int code = find_movable(mount, from, name, &found);
    SCOPED Inode *inode = hold(found);
    if (!code)
        code = rename_file(mount, inode, &target, flags);
    if (inode)
        inode_tidy(mount, inode);
    fuse_reply_err(request, code);
}
