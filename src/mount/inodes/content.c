#include "mount/inodes/content.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "mount/inodes/kernel_cache.h"

#include <string.h>

bool inode_load(Mount *mount, Inode *inode, Error *error)
{
    if (!is_real(inode) || (inode->activity && inode->activity->content))
        return true;
    SCOPED Blob *content = tree_read(mount->tree, &inode->node, error);
    if (!content)
        return false;
    if (content->size != inode->size && !is_live(inode)) {
        inode->cached = false;
        kernel_drop_attributes(mount, inode);
    }
    inode_set_content(mount, inode, content);
    if (inode->writable)
        inode->served_hash = hash_bytes(0, bytes_of(content));
    return true;
}

int inode_load_for_writing(Mount *mount, Inode *inode)
{
    Error error;
    if (draft_of(inode) || inode_load(mount, inode, &error))
        return 0;
    return is_unreadable(&error) ? EIO : 0;
}

Bytes inode_bytes(const Inode *inode)
{
    if (draft_of(inode))
        return bytes_of(draft_of(inode)->bytes);
    if (inode->activity && inode->activity->content)
        return bytes_of(inode->activity->content);
    return bytes_of_text("");
}

static void destroy_draft(void *object)
{
    Draft *draft = object;
    drop(draft->bytes);
    drop(draft->kept);
}

void draft_begin_with(Mount *mount, Inode *inode, Bytes bytes)
{
    if (draft_of(inode))
        return;
    Draft *draft = NEW(Draft);
    object_on_destroy(draft, destroy_draft);
    draft->bytes = blob_copy(bytes);
    draft->modified_before = inode->modified;
    inode_set_draft(mount, inode, draft);
}

int draft_begin(Mount *mount, Inode *inode)
{
    int code = inode_load_for_writing(mount, inode);
    if (!code)
        draft_begin_with(mount, inode, inode_bytes(inode));
    return code;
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
    inode_apply(mount, inode, EVENT_WRITTEN);
    bool grows_scratch = is_scratch(inode) && size > draft->bytes->size;
    if (size > LIMIT_RESOURCE ||
        (grows_scratch && mount->scratch_bytes + size - draft->bytes->size > LIMIT_SCRATCH_BYTES)) {
        draft_poison(
            inode, EFBIG,
            "it is larger than the limit of 256 MiB for a file, or 512 MiB for all scratch files");
        return EFBIG;
    }
    inode_resize_draft(mount, inode, (size_t)size);
    if (!size) {
        /* Starting again is a new save, and what was kept of the last one stays. */
        draft->poisoned = false;
        drop(draft->kept);
        draft->kept = NULL;
    }
    draft->differs = true;
    draft->flushed = false;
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
