#include "mount/requests/browse.h"

#include "creaturefs/base/log.h"
#include "mount/inodes/announcer.h"
#include "mount/requests/attributes.h"
#include "mount/requests/look_ahead.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Offsets in a folder: the two dots, the tree's entries, then our own names by id. They stay put
 * while files come and go. */
#define DOTS 2
#define FIRST_OWN_OFFSET ((off_t)1 << 30)
/* A program that has moved a file away asks for its name several times before it writes it anew. */
#define HIDDEN_MISS_LIFETIME (20 * MILLISECOND)

Inode *folder_for(fuse_req_t request, fuse_ino_t id)
{
    Inode *folder = inode_by_id(mount_of(request), id);
    if (folder && folder->standing == ATTACHED)
        return folder;
    fuse_reply_err(request, ESTALE);
    return NULL;
}

/* Most misses must not be cached: a script may ask for an .error.txt just before and just after a
 * save. But a hidden name comes back only through the kernel or at a known time. */
static void reply_with_miss(fuse_req_t request, const Inode *known, int code)
{
    if (known && is_hidden(known) &&
        known->activity->hidden_until - clock_steady() > 2 * HIDDEN_MISS_LIFETIME)
        fuse_reply_entry(request, &(struct fuse_entry_param){
                                      .entry_timeout = (double)HIDDEN_MISS_LIFETIME / SECOND});
    else
        fuse_reply_err(request, code);
}

void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    Mount *mount = mount_of(request);
    Inode *folder = folder_for(request, parent);
    if (!folder)
        return;
    Inode *inode = NULL;
    int code = ENAMETOOLONG;
    if (strlen(name) <= NAME_MAX)
        code = inode_find(mount, folder, name, &inode);
    if (code) {
        name_was_missed(mount, folder, name);
        reply_with_miss(request, inode_child(mount, folder, name), code);
        return;
    }
    struct fuse_entry_param entry = entry_of(mount, inode);
    fuse_reply_entry(request, &entry);
}

void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t count)
{
    Inode *inode = inode_by_id(mount_of(request), id);
    if (inode) {
        inode->lookups -= (uint32_t)MIN(count, inode->lookups);
        inode_tidy(mount_of(request), inode);
    }
    fuse_reply_none(request);
}

void on_readlink(fuse_req_t request, fuse_ino_t id)
{
    const Inode *inode = inode_by_id(mount_of(request), id);
    if (!inode || inode->standing != ATTACHED) {
        fuse_reply_err(request, ESTALE);
        return;
    }
    Error error;
    SCOPED Blob *target = tree_read(mount_of(request)->tree, &inode->node, &error);
    if (target)
        fuse_reply_readlink(request, blob_text(target));
    else
        fuse_reply_err(request, is_unreadable(&error) ? EIO : ESTALE);
}

/* Told ENOSYS, a kernel that can open folders alone stops asking, and caches their listings. */
void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)id;
    if (mount_of(request)->opens_folders_alone)
        fuse_reply_err(request, ENOSYS);
    else
        fuse_reply_open(request, file);
}

typedef struct {
    fuse_req_t request;
    char *buffer;
    size_t size, used;
} Page;

static bool has_room(const Page *page, const char *name)
{
    return fuse_add_direntry_plus(page->request, NULL, 0, name, NULL, 0) <= page->size - page->used;
}

static void add(Page *page, const char *name, struct fuse_entry_param entry, off_t next)
{
    page->used += fuse_add_direntry_plus(page->request, page->buffer + page->used,
                                         page->size - page->used, name, &entry, next);
}

static bool is_listed_by_mount(const Inode *inode)
{
    return !is_real(inode) || inode->state == FILE_AWAITED;
}

static void add_dots(Page *page, const Inode *folder, off_t offset)
{
    for (; offset < DOTS; offset++) {
        const Inode *inode = offset && folder->parent ? folder->parent : folder;
        add(page, offset ? ".." : ".",
            (struct fuse_entry_param){.attr = attributes_of(mount_of(page->request), inode)},
            offset + 1);
    }
}

typedef enum { ALL_ADDED, PAGE_FULL, READ_FAILED } PageProgress;

static PageProgress add_tree_entries(Page *page, Inode *folder, off_t offset)
{
    Mount *mount = mount_of(page->request);
    Error error;
    SCOPED Listing *listing = tree_list(mount->tree, &folder->node, &error);
    if (!listing) {
        log_failure(&error);
        return READ_FAILED;
    }
    add_dots(page, folder, offset);
    for (size_t i = (size_t)MAX(offset, DOTS) - DOTS; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        if (!has_room(page, entry->name))
            return PAGE_FULL;
        Inode *inode = inode_child(mount, folder, entry->name);
        if (!inode)
            inode = inode_new_served(mount, folder, entry->name, &entry->node);
        if (!inode)
            return READ_FAILED;
        if (!is_listed_by_mount(inode) && !is_hidden(inode))
            add(page, entry->name, entry_of(mount, inode), (off_t)i + DOTS + 1);
    }
    return ALL_ADDED;
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = (*(Inode *const *)a)->id, second = (*(Inode *const *)b)->id;
    return (first > second) - (first < second);
}

static void add_own_entries(Page *page, const Inode *folder, off_t offset)
{
    Mount *mount = mount_of(page->request);
    if (!map_count(mount->active))
        return;
    SCOPED Inodes *own = NEW(Inodes);
    for (Inode *child = folder->children; child; child = child->next)
        if (is_listed_by_mount(child) && !is_hidden(child) &&
            FIRST_OWN_OFFSET + (off_t)child->id > offset)
            APPEND(own, own->items, own->count) = child;
    if (own->count)
        qsort(own->items, own->count, sizeof *own->items, compare_ids);
    for (size_t i = 0; i < own->count && has_room(page, own->items[i]->name); i++)
        add(page, own->items[i]->name, entry_of(mount, own->items[i]),
            FIRST_OWN_OFFSET + (off_t)own->items[i]->id);
}

void on_readdirplus(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    (void)file;
    Mount *mount = mount_of(request);
    Inode *folder = folder_for(request, id);
    if (!folder)
        return;
    folder_was_listed(mount_of(request), folder);
    SCOPED Blob *buffer = blob_new();
    Page page = {request, (char *)blob_extend(buffer, size), size, 0};
    PageProgress progress = ALL_ADDED;
    if (offset < FIRST_OWN_OFFSET)
        progress = add_tree_entries(&page, folder, MAX(offset, 0));
    if (progress == ALL_ADDED)
        add_own_entries(&page, folder, offset);
    /* The kernel takes an empty page for the end, and would cache a short listing. After any other
     * page it asks for the rest, and we try again. */
    if (progress == READ_FAILED && !page.used)
        fuse_reply_err(request, EIO);
    else
        fuse_reply_buf(request, page.buffer, page.used);
    if (progress == ALL_ADDED && page.used)
        look_ahead_after_listing(mount, folder);
}
