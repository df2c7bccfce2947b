#include "mount/requests/names.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/scratch.h"
#include "mount/requests/attributes.h"
#include "mount/requests/browse.h"
#include "mount/requests/caller.h"
#include "mount/requests/handles.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"
#include "mount/saving/stray.h"
#include "mount/saving/target.h"

#define HIDDEN_TIME (3 * SECOND)

Inode *name_hide(Mount *mount, Inode *inode)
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
        announce(mount, inode);
        note_if_frame_came_back(mount, inode);
        inode_tidy(mount, inode);
    }
}

static int find_or_create(Mount *mount, Inode *folder, const char *name, mode_t mode, Inode **inode)
{
    Inode *known = inode_child(mount, folder, name);
    if (known && is_hidden(known))
        known->activity->hidden_until = 0;
    int code = inode_find(mount, folder, name, inode);
    if (!code)
        return type_of(*inode) == NODE_FILE ? 0 : EEXIST;
    if (code != ENOENT)
        return code;
    if (mount->scratch_names >= LIMIT_SCRATCH_NAMES)
        return EFBIG;
    *inode = inode_new_own(mount, folder, name, FILE_SCRATCH, mode & 0777);
    draft_begin_with(mount, *inode, bytes_of_text(""));
    inode_touch(*inode);
    return 0;
}

void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
               struct fuse_file_info *file)
{
    Mount *mount = mount_of(request);
    Inode *folder = folder_for(request, parent);
    if (!folder)
        return;
    Inode *inode;
    int code = find_or_create(mount, folder, name, mode, &inode);
    if (code) {
        fuse_reply_err(request, code);
        return;
    }
    /* The name may have come back since the kernel asked. It was removed, so it starts empty. */
    file->flags |= O_TRUNC;
    inode->opened = true;
    Handle *handle = handle_open(request, inode, file, &code);
    if (!handle) {
        fuse_reply_err(request, code);
        return;
    }
    inode_touch(folder);
    struct fuse_entry_param entry = entry_of(mount, inode);
    if (fuse_reply_create(request, &entry, file) != 0)
        handle_close(mount, handle);
}

static bool save_folder(Mount *mount, Target *target, Error *error)
{
    SCOPED char *path = inode_path(target->folder, target->name);
    Inode *existing;
    int code = inode_find(mount, target->folder, target->name, &existing);
    if (!code)
        return FAIL(error, EEXIST, "%s: it is there already", path);
    if (code != ENOENT)
        return FAIL(error, code, "%s: its folder cannot be read just now", path);
    Answer answer = target_find(mount, target, error);
    if (answer == UNREADABLE)
        return FAIL(error, EIO, "%s: %s", path, error->text);
    if (answer != FOUND)
        return FAIL(error, EPERM,
                    "%s: a folder can only be made in _sprites, named as a sprite file", path);
    return target_save(mount, target, bytes_of_text(""), error);
}

void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
    (void)mode;
    Mount *mount = mount_of(request);
    refresh_before_save(mount);
    SCOPED Inode *folder = hold(folder_for(request, parent));
    if (!folder)
        return;
    Target target = {.folder = folder,
                     .name = name,
                     .type = NODE_FOLDER,
                     .writer = caller_thread_group(fuse_req_ctx(request)->pid)};
    Error error;
    bool made = save_folder(mount, &target, &error);
    refresh_inodes(mount);
    if (!made) {
        if (*name != '.')
            log_line(LOG_REFUSED, "%s", error.text);
        fuse_reply_err(request, error.code);
        return;
    }
    Inode *inode;
    if (inode_find(mount, folder, name, &inode) != 0) {
        fuse_reply_err(request, EIO);
        return;
    }
    struct fuse_entry_param entry = entry_of(mount, inode);
    fuse_reply_entry(request, &entry);
}

int find_movable(Mount *mount, Inode *folder, const char *name, Inode **inode)
{
    int code = inode_find(mount, folder, name, inode);
    if (code || !is_real(*inode))
        return code;
    return type_of(*inode) == NODE_FILE && (*inode)->writable ? 0 : EPERM;
}

void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    Mount *mount = mount_of(request);
    Inode *folder = folder_for(request, parent);
    if (!folder)
        return;
    prolong_burst(mount);
    Inode *inode;
    int code = find_movable(mount, folder, name, &inode);
    if (!code) {
        if (is_real(inode)) {
            name_hide(mount, inode);
        } else {
            scratch_forget(inode);
            inode_detach(mount, inode, UNLINKED);
            note_remove(mount, folder, name);
        }
        inode_touch(folder);
        inode_tidy(mount, inode);
    }
    fuse_reply_err(request, code);
}
