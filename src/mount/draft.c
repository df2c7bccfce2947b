/* The bytes of drafts and scratch files, within their limits. */
#include "internal.h"

#include "creaturefs/base/limits.h"

#include <string.h>

static void destroy(void *object)
{
    Draft *draft = object;
    drop(draft->bytes);
    drop(draft->kept);
}

/* Adds a scratch file to the totals, or takes it off them. */
static void account(Mount *mount, const Inode *inode, bool adds)
{
    if (inode->origin != SCRATCH || !draft_of(inode))
        return;
    size_t size = draft_of(inode)->bytes->size;
    mount->scratch_bytes = adds ? mount->scratch_bytes + size : mount->scratch_bytes - size;
    mount->scratch_names = adds ? mount->scratch_names + 1 : mount->scratch_names - 1;
}

void inode_set_origin(Mount *mount, Inode *inode, Origin origin)
{
    account(mount, inode, false);
    inode->origin = (uint8_t)origin;
    account(mount, inode, true);
}

Draft *draft_begin(Mount *mount, Inode *inode, bool empty)
{
    Local *local = inode_local(mount, inode);
    if (local->draft)
        return local->draft;
    Error damaged;
    Draft *draft = NEW(Draft);
    object_on_destroy(draft, destroy);
    draft->bytes =
        !empty && inode_load(mount, inode, &damaged) ? blob_copy(inode_bytes(inode)) : blob_new();
    draft->modified_before = inode->modified;
    local->draft = draft;
    account(mount, inode, true);
    return draft;
}

void draft_discard(Mount *mount, Inode *inode)
{
    account(mount, inode, false);
    drop(inode->local->draft);
    inode->local->draft = NULL;
}

void draft_poison(Inode *inode, int code, const char *cause)
{
    Draft *draft = draft_of(inode);
    if (!draft->poisoned)
        error_set(&draft->poison, code, "%s", cause);
    draft->poisoned = draft->differs = true;
}

int draft_resize(Mount *mount, Inode *inode, uint64_t size)
{
    Draft *draft = draft_of(inode);
    if (inode->origin == NOTE)
        inode_set_origin(mount, inode, SCRATCH);
    bool grows_scratch = inode->origin == SCRATCH && size > draft->bytes->size;
    if (size > LIMIT_RESOURCE ||
        (grows_scratch && mount->scratch_bytes + size - draft->bytes->size > LIMIT_SCRATCH_BYTES)) {
        draft_poison(
            inode, EFBIG,
            "it is larger than the limit of 256 MiB for a file, or 512 MiB for all scratch files");
        return EFBIG;
    }
    account(mount, inode, false);
    blob_resize(draft->bytes, (size_t)size);
    account(mount, inode, true);
    if (!size) {
        /* Starting again is a new save, and what was kept of the last one stays. */
        draft->poisoned = false;
        drop(draft->kept);
        draft->kept = NULL;
    }
    draft->differs = true;
    draft->flushed = inode->local->is_backup = false;
    draft->refused = 0;
    inode_touch(inode);
    return 0;
}

int draft_write(Mount *mount, Inode *inode, Bytes data, uint64_t offset)
{
    Draft *draft = draft_of(inode);
    int code = draft_resize(mount, inode, MAX(offset + data.size, draft->bytes->size));
    if (code)
        return code;
    memcpy(draft->bytes->data + offset, data.data, data.size);
    return draft->poisoned ? draft->poison.code : 0;
}
