#include "mount/inodes/removal.h"

#include "creaturefs/base/log.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"

void scratch_keep(Mount *mount, const Inode *inode)
{
    if (!inode_bytes(inode).size)
        return;
    Error error;
    SCOPED char *path = inode_path(inode->parent, inode->name);
    SCOPED char *place =
        store_shelve(mount->tree->store, "scratch", path, inode_bytes(inode), &error);
    if (place)
        log_line(LOG_NOTICE, "%s is not part of the game; it is kept in %s", path, place);
    else
        log_line(LOG_WARNING, "%s could not be kept: %s", path, error.text);
}

static void remove_with_children(Mount *mount, Inode *inode)
{
    SCOPED Inodes *children = inodes_in(inode);
    for (size_t i = 0; i < children->count; i++) {
        if (is_scratch(children->items[i]))
            scratch_keep(mount, children->items[i]);
        remove_with_children(mount, children->items[i]);
        kernel_drop_attributes(mount, children->items[i]);
        inode_tidy(mount, children->items[i]);
    }
    inode_detach(mount, inode, GONE);
}

void inode_remove(Mount *mount, Inode *inode)
{
    SCOPED Inode *held = hold(inode);
    remove_with_children(mount, held);
    kernel_drop_name(mount, held);
    kernel_drop_listing(mount, held->parent);
    inode_tidy(mount, held);
}
