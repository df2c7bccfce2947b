#include "mount/requests/attributes.h"

#include "mount/inodes/content.h"
#include "mount/requests/caller.h"
#include "mount/saving/commit.h"

#include <limits.h>
#include <sys/statvfs.h>

#define CACHED_FOR_GOOD (365.0 * 24 * 3600)

static mode_t mode_of(const Mount *mount, const Inode *inode)
{
    if (is_scratch(inode) && inode->activity)
        return S_IFREG | inode->activity->mode;
    if (type_of(inode) == NODE_FOLDER)
        return S_IFDIR | ((store_is_read_only(mount->tree->store) ? 0555 : 0777) & ~mount->umask);
    if (type_of(inode) == NODE_LINK)
        return S_IFLNK | 0777;
    return S_IFREG | ((inode->writable || inode->state == FILE_NOTE ? 0666 : 0444) & ~mount->umask);
}

struct stat attributes_of(const Mount *mount, const Inode *inode)
{
    size_t size = draft_of(inode) ? draft_of(inode)->bytes->size : inode->size;
    Facts facts;
    Error error;
    if (is_live(inode) && tree_stat(mount->tree, &inode->node, &facts, &error))
        size = facts.size;
    struct timespec time = time_split(inode->modified);
    /* One link for a folder means "not counted", which find understands. */
    return (struct stat){.st_ino = inode->number,
                         .st_mode = mode_of(mount, inode),
                         .st_nlink = inode->standing != UNLINKED,
                         .st_uid = mount->user,
                         .st_gid = mount->group,
                         .st_size = (off_t)size,
                         .st_blocks = (blkcnt_t)((size + 511) / 512),
                         .st_atim = time,
                         .st_mtim = time,
                         .st_ctim = time};
}

static double lifetime_of(const Inode *inode)
{
    return is_live(inode) || inode->standing != ATTACHED ? 0 : CACHED_FOR_GOOD;
}

struct fuse_entry_param entry_of(Mount *mount, Inode *inode)
{
    inode->lookups++;
    mount->pruned_count -= inode->pruned;
    inode->pruned = false;
    return (struct fuse_entry_param){.ino = inode->id,
                                     .attr = attributes_of(mount, inode),
                                     .attr_timeout = lifetime_of(inode),
                                     .entry_timeout = CACHED_FOR_GOOD};
}

/* ESTALE makes the kernel look the name up again. */
static Inode *inode_for(fuse_req_t request, fuse_ino_t id)
{
    Inode *inode = inode_by_id(mount_of(request), id);
    if (inode && (inode->standing != GONE || is_open(inode)))
        return inode;
    fuse_reply_err(request, ESTALE);
    return NULL;
}

static void reply_with_attributes(fuse_req_t request, const Inode *inode)
{
    struct stat attributes = attributes_of(mount_of(request), inode);
    fuse_reply_attr(request, &attributes, lifetime_of(inode));
}

void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)file;
    const Inode *inode = inode_for(request, id);
    if (inode)
        reply_with_attributes(request, inode);
}

static int truncate_file(Mount *mount, Inode *inode, uint64_t size, pid_t caller)
{
    if (is_real(inode) && !inode->writable)
        return EACCES;
    if (inode->standing != ATTACHED && !is_open(inode))
        return ESTALE;
    if (!size)
        draft_begin_with(mount, inode, bytes_of_text(""));
    int code = draft_begin(mount, inode);
    if (code)
        return code;
    draft_of(inode)->writer = caller_thread_group(caller);
    return draft_resize(mount, inode, size);
}

void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int which,
                struct fuse_file_info *file)
{
    (void)file;
    Mount *mount = mount_of(request);
    SCOPED Inode *inode = hold(inode_for(request, id));
    if (!inode)
        return;
    int code = 0;
    if (which & FUSE_SET_ATTR_SIZE)
        code = truncate_file(mount, inode, (uint64_t)wanted->st_size, fuse_req_ctx(request)->pid);
    /* Owners, and the modes of real files, are accepted and not kept: copying tools insist on them.
     */
    if (!code && which & FUSE_SET_ATTR_MODE && is_scratch(inode) && inode->activity)
        inode->activity->mode = wanted->st_mode & 0777;
    if (!code && which & FUSE_SET_ATTR_MTIME && type_of(inode) == NODE_FILE) {
        inode->modified =
            which & FUSE_SET_ATTR_MTIME_NOW ? clock_wall() : time_from(wanted->st_mtim);
        inode->pinned = true;
        if (draft_of(inode) && !draft_of(inode)->differs)
            draft_of(inode)->modified_before = inode->modified;
    }
    /* truncate(2) has no close to wait for. */
    if (which & FUSE_SET_ATTR_SIZE && draft_of(inode) && !has_writers(inode)) {
        if (!code)
            code = commit_draft(mount, inode, AT_OPENERS_CLOSE);
        commit_and_end_draft(mount, inode);
    }
    if (code)
        fuse_reply_err(request, code);
    else
        reply_with_attributes(request, inode);
    inode_tidy(mount, inode);
}

/* File managers refuse to copy onto a filesystem that reports no room. */
void on_statfs(fuse_req_t request, fuse_ino_t id)
{
    (void)id;
    struct statvfs room;
    if (statvfs(store_anchor_of(mount_of(request)->tree->store), &room) != 0)
        room = (struct statvfs){.f_bsize = 512};
    room.f_namemax = NAME_MAX;
    fuse_reply_statfs(request, &room);
}
