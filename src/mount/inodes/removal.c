#include "mount/inodes/removal.h"

#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/scratch.h"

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
