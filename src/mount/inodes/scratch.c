#include "mount/inodes/scratch.h"

#include "creaturefs/base/log.h"

#include <string.h>
#include <unistd.h>

#define KEPT_FORMAT "%s is not part of the game; it is kept in %s"

void scratch_forget(const Inode *inode)
{
    Draft *draft = draft_of(inode);
    if (!draft || !draft->backing)
        return;
    unlink(draft->backing);
    drop(draft->backing);
    draft->backing = NULL;
    draft->is_backed = false;
}

bool scratch_back(Mount *mount, const Inode *inode, Error *error)
{
    Draft *draft = draft_of(inode);
    if (!is_scratch(inode) || inode->standing != ATTACHED || !draft)
        return true;
    /* The user may have emptied the shelf meanwhile. */
    if (draft->is_backed && file_guess(draft->backing).is_file)
        return true;
    /* A program that has emptied the file is about to fill it, and may die before it does. */
    if (!draft->bytes->size) {
        if (!has_writers(inode))
            scratch_forget(inode);
        return true;
    }
    SCOPED char *path = inode_path(inode->parent, inode->name);
    char *place = store_shelve(mount->tree->store, "scratch", path, bytes_of(draft->bytes), error);
    if (!place)
        return FAIL_IN(error, "%s could not be kept", path);
    if (draft->backing && strcmp(place, draft->backing) != 0)
        unlink(draft->backing);
    drop(draft->backing);
    draft->backing = place;
    draft->is_backed = true;
    return true;
}

void scratch_keep(Mount *mount, const Inode *inode)
{
    Error error;
    SCOPED char *path = inode_path(inode->parent, inode->name);
    if (!scratch_back(mount, inode, &error))
        log_line(LOG_WARNING, "%s", error.text);
    else if (draft_of(inode)->backing)
        log_line(LOG_NOTICE, KEPT_FORMAT, path, draft_of(inode)->backing);
}

void scratch_report(const Mount *mount, Blob *report)
{
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++) {
        const Inode *inode = inodes->items[i];
        if (!is_scratch(inode) || !draft_of(inode) || !draft_of(inode)->backing)
            continue;
        SCOPED char *path = inode_path(inode->parent, inode->name);
        blob_printf(report, KEPT_FORMAT "\n", path, draft_of(inode)->backing);
    }
}
