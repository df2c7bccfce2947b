#include "mount/inodes/kernel_cache.h"

#include "mount/inodes/announcer.h"

/* Each batch wakes a third thread, which costs a walk more than the forgetting itself. */
#define PRUNED_AT_ONCE 16384

/* Invalidating an inode waits for no request, so the main thread may do it. */
void kernel_drop_attributes(Mount *mount, const Inode *inode)
{
    if (inode->lookups || inode == mount->root)
        fuse_lowlevel_notify_inval_inode(mount->session, inode->id, -1, 0);
}

void kernel_drop_listing(Mount *mount, Inode *folder)
{
    inode_touch(folder);
    announce(mount, folder);
    fuse_lowlevel_notify_inval_inode(mount->session, folder->id, 0, 0);
}

/* The notifier drops the name later. Until then the kernel has to ask for its attributes, and our
 * ESTALE makes it look the name up again. */
void kernel_drop_name(Mount *mount, const Inode *inode)
{
    kernel_drop_attributes(mount, inode);
    if (inode->lookups)
        notifier_forget(mount->notifier, inode->parent->id, inode->name);
}

/* With memory to spare the kernel never forgets, and a whole game is millions of paths. Folders
 * stay, since a shell in a forgotten one would lose its way. */
void kernel_prune_names(Mount *mount)
{
    if (map_count(mount->by_id) - mount->pruned_count <= mount->most_inodes)
        return;
    uint64_t youngest = mount->next_id - mount->most_inodes / 4;
    for (size_t asked = 0; asked < PRUNED_AT_ONCE && mount->prune_from < youngest;) {
        Inode *inode = inode_by_id(mount, mount->prune_from++);
        if (!inode || type_of(inode) == NODE_FOLDER || inode->standing != ATTACHED ||
            inode->activity || inode->pinned)
            continue;
        /* One that was only got ready is unknown to the kernel, which will never forget it. */
        if (!inode->lookups) {
            inode_tidy(mount, inode);
            continue;
        }
        inode->pruned = true;
        mount->pruned_count++;
        notifier_forget(mount->notifier, inode->parent->id, inode->name);
        asked++;
    }
}

Inode *inode_renew(Mount *mount, Inode *inode)
{
    if (!is_open(inode)) {
        inode->cached = false;
        kernel_drop_attributes(mount, inode);
        return inode;
    }
    Inode *heir = inode_succeed(mount, inode, SUPERSEDED);
    kernel_drop_name(mount, inode);
    return heir;
}
