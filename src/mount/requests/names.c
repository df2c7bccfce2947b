#include "mount/requests/names.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/requests/attributes.h"
#include "mount/requests/browse.h"
#include "mount/requests/handles.h"
#include "mount/saving/commit.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"

#include <stdio.h>

#define HIDDEN_TIME (3 * SECOND)

/* Takes a real file away from its name, which stays hidden until it is written or its time is up.
 */
static Inode *hide(Mount *mount, Inode *inode)
{
    Inode *heir = inode_succeed(mount, inode, UNLINKED);
    int64_t until = inode_activity(mount, heir)->hidden_until = clock_steady() + HIDDEN_TIME;
    mount->next_unhiding = MIN(mount->next_unhiding, until);
    return heir;
}

void unhide_due_names(Mount *mount)
{
    SCOPED Inodes *inodes = inodes_active(mount);
    int64_t now = clock_steady();
    mount->next_unhiding = NEVER;
    for (size_t i = 0; i < inodes->count; i++) {
        Inode *inode = inodes->items[i];
        if (!is_hidden(inode))
            continue;
        if (inode->activity->hidden_until > now) {
            mount->next_unhiding = MIN(mount->next_unhiding, inode->activity->hidden_until);
            continue;
        }
        inode->activity->hidden_until = 0;
        kernel_drop_listing(mount, inode->parent);
        inode_tidy(mount, inode);
    }
}

static Inode *inode_to_create(Mount *mount, Inode *folder, const char *name, mode_t mode)
{
    Inode *inode = inode_child(mount, folder, name);
    if (inode && is_hidden(inode)) {
        inode->activity->hidden_until = 0;
        return inode;
    }
    inode = inode_find(mount, folder, name);
    if (inode || mount->scratch_names >= LIMIT_SCRATCH_NAMES)
        return inode;
    inode = inode_new_own(mount, folder, name, FILE_SCRATCH, mode & 0777);
    draft_begin(mount, inode, true);
    inode_touch(inode);
    return inode;
}

void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
               struct fuse_file_info *file)
{
    Mount *mount = mount_of(request);
    Inode *folder = folder_for(request, parent);
    if (!folder)
        return;
    /* The name may have come back since the kernel asked. It was removed, so it starts empty. */
    Inode *inode = inode_to_create(mount, folder, name, mode);
    int code = inode ? EEXIST : EFBIG;
    file->flags |= O_TRUNC;
    if (inode)
        inode->opened = true;
    Handle *handle =
        inode && type_of(inode) == NODE_FILE ? handle_open(request, inode, file, &code) : NULL;
    if (!handle) {
        fuse_reply_err(request, code);
        return;
    }
    inode_touch(folder);
    struct fuse_entry_param entry = entry_of(mount, inode);
    if (fuse_reply_create(request, &entry, file) != 0)
        handle_close(mount, handle);
}

void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
    (void)mode;
    Mount *mount = mount_of(request);
    refresh_before_save(mount);
    Inode *folder = folder_for(request, parent);
    if (!folder)
        return;
    SCOPED char *path = inode_path(folder, name);
    Error error;
    Node node;
    bool made = false;
    if (inode_find(mount, folder, name))
        error_set(&error, EEXIST, "%s: it is there already", path);
    else if (!tree_admit(mount->tree, &folder->node, name, NODE_FOLDER, &node))
        error_set(&error, EPERM,
                  "%s: a folder can only be made in _sprites, named as a sprite file", path);
    else
        made = tree_save(mount->tree, &node,
                         &(SaveRequest){.path = path, .content = bytes_of_text("")}, &error);
    refresh_inodes(mount);
    Inode *inode = made ? inode_find(mount, folder, name) : NULL;
    if (!inode) {
        if (!made && *name != '.')
            log_line(LOG_REFUSED, "%s", error.text);
        fuse_reply_err(request, made ? EIO : error.code);
        return;
    }
    struct fuse_entry_param entry = entry_of(mount, inode);
    fuse_reply_entry(request, &entry);
}

static int check_movable(const Inode *inode)
{
    if (!inode)
        return ENOENT;
    return !is_real(inode) || (type_of(inode) == NODE_FILE && inode->writable) ? 0 : EPERM;
}

void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    Mount *mount = mount_of(request);
    Inode *folder = folder_for(request, parent);
    if (!folder)
        return;
    Inode *inode = inode_find(mount, folder, name);
    int code = check_movable(inode);
    if (!code) {
        if (is_real(inode)) {
            hide(mount, inode);
        } else {
            inode_detach(mount, inode, UNLINKED);
            note_remove(mount, folder, name);
        }
        inode_touch(folder);
        inode_tidy(mount, inode);
    }
    fuse_reply_err(request, code);
}

/* The kernel's inode follows a rename, so ours does: as a scratch file, until a save makes it real.
 */
static void leave_name(Mount *mount, Inode *inode)
{
    FileEvent event = draft_of(inode) ? EVENT_RENAMED_WITH_DRAFT : EVENT_RENAMED_CLEAN;
    if (is_real(inode)) {
        /* The renamed file keeps its inode number, so the name's next file needs another. */
        hide(mount, inode)->number ^= inode->id << 32;
        draft_begin(mount, inode, false);
        inode->activity->mode = 0644;
    } else {
        inode_detach(mount, inode, UNLINKED);
        note_remove(mount, inode->parent, inode->name);
    }
    inode_apply(mount, inode, event);
    draft_of(inode)->refused = 0;
    inode_touch(inode->parent);
}

static void take_name(Mount *mount, Inode *inode, Inode *folder, const char *name)
{
    Inode *replaced = inode_child(mount, folder, name);
    if (replaced)
        inode_detach(mount, replaced, UNLINKED);
    inode_attach(mount, inode, folder, name);
    if (replaced)
        inode_tidy(mount, replaced);
    inode_touch(folder);
}

static void move(Mount *mount, Inode *inode, Inode *folder, const char *name)
{
    leave_name(mount, inode);
    take_name(mount, inode, folder, name);
}

static bool shows(Mount *mount, Inode *inode, Bytes content)
{
    Error error;
    return inode && is_real(inode) && inode_load(mount, inode, &error) &&
           bytes_equal(bytes_of(inode->activity->content), content);
}

/* Nothing is saved: the inode only takes over what the name showed. */
static void put_back(Mount *mount, Inode *inode, Inode *shown)
{
    SCOPED Inode *old = hold(shown);
    leave_name(mount, inode);
    inode_inherit(mount, inode, old);
    inode_set_content(mount, inode, old->activity->content);
    draft_of(inode)->differs = false;
    take_name(mount, inode, old->parent, old->name);
    kernel_drop_attributes(mount, inode);
}

static int save_by_rename(Mount *mount, Inode *inode, Target *target)
{
    Error error;
    if (!draft_of(inode) && !inode_load(mount, inode, &error))
        return EIO;
    SCOPED Blob *content = blob_copy(inode_bytes(inode));
    Inode *shown = inode_child(mount, target->folder, target->name);
    /* Neither an editor that moves its backup back nor a copy of a read-only file is a save. */
    if (shown && (inode->state == FILE_BACKUP || !shown->writable) &&
        shows(mount, shown, bytes_of(content))) {
        put_back(mount, inode, shown);
        return 0;
    }
    int64_t modified_before = shown ? shown->modified : 0;
    SCOPED char *path = inode_path(target->folder, target->name);
    if (draft_of(inode) && draft_of(inode)->poisoned) {
        error_set(&error, draft_of(inode)->poison.code, "%s: %s", path,
                  draft_of(inode)->poison.text);
    } else if (!content->size) {
        error_set(&error, EINVAL, "%s: it would be empty", path);
    } else if (target_save(mount, target, bytes_of(content), false, &error)) {
        move(mount, inode, target->folder, target->name);
        draft_of(inode)->modified_before = modified_before;
        commit_accept(mount, target, inode);
        return 0;
    }
    refresh_inodes(mount);
    SCOPED char *kept = NULL;
    int code = refuse(mount, target->folder, target->name, bytes_of(content), &error, &kept);
    /* mv words EINVAL as "to a subdirectory of itself". */
    return code == EINVAL ? EBADMSG : code;
}

static int rename_file(Mount *mount, Inode *inode, Inode *folder, const char *name, unsigned flags)
{
    size_t mishaps = file_mishaps();
    const Inode *replaced = inode_find(mount, folder, name);
    if (flags & ~(unsigned)RENAME_NOREPLACE)
        return EINVAL;
    if (replaced && flags)
        return EEXIST;
    if (replaced && type_of(replaced) != NODE_FILE)
        return EPERM;
    Target target;
    int code = 0;
    if (target_find(mount, folder, name, &target)) {
        code = save_by_rename(mount, inode, &target);
    } else if (file_mishaps() != mishaps) {
        code = EIO;
    } else {
        move(mount, inode, folder, name);
        draft_of(inode)->differs = true;
    }
    if (!code && !has_writers(inode))
        commit_and_end_draft(mount, inode);
    return code;
}

void on_rename(fuse_req_t request, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
               const char *new_name, unsigned flags)
{
    Mount *mount = mount_of(request);
    refresh_before_save(mount);
    Inode *from = folder_for(request, parent);
    if (!from)
        return;
    /* Held, since the save may take the folder away. */
    SCOPED Inode *to = hold(folder_for(request, new_parent));
    if (!to)
        return;
    SCOPED Inode *inode = hold(inode_find(mount, from, name));
    int code = check_movable(inode);
    /* The kernel moves the inode that it has under this name, which must be the one that we move.
     */
    if (!code && !inode->lookups)
        code = ESTALE;
    if (!code)
        code = rename_file(mount, inode, to, new_name, flags);
    if (inode)
        inode_tidy(mount, inode);
    fuse_reply_err(request, code);
}
