#include "mount/inodes/content.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "mount/inodes/kernel_cache.h"

#include <string.h>

/* Smaller files go into the page cache as they are opened, which saves the kernel two questions. */
#define LARGEST_PUSHED (128 * 1024)

static bool is_loaded(const Inode *inode)
{
    return !is_real(inode) || (inode->activity && inode->activity->content);
}

void inode_take_content(Mount *mount, Inode *inode, const Blob *content)
{
    if (is_loaded(inode))
        return;
    if (content->size != inode->size && !is_live(inode)) {
        inode->cached = false;
        kernel_drop_attributes(mount, inode);
    }
    inode_set_content(mount, inode, content);
    if (inode->writable)
        inode->served_hash = hash_bytes(0, bytes_of(content));
}

bool inode_load(Mount *mount, Inode *inode, Error *error)
{
    if (is_loaded(inode))
        return true;
    SCOPED Blob *content = tree_read(mount->tree, &inode->node, error);
    if (content)
        inode_take_content(mount, inode, content);
    return content != NULL;
}

Drawing *inode_slow_drawing(Mount *mount, const Inode *inode)
{
    if (is_loaded(inode) || draft_of(inode) || !inode->node.kind->prepare)
        return NULL;
    Error told_when_loaded;
    SCOPED Drawing *drawing =
        inode->node.kind->prepare(mount->tree, &inode->node, &told_when_loaded);
    return drawing && drawing->is_slow ? hold(drawing) : NULL;
}

void inode_push_pages(Mount *mount, Inode *inode)
{
    Bytes content = inode_bytes(inode);
    /* Nobody can be waiting for a page of a file that was never open, so this cannot block. */
    if (inode->opened || !content.size || content.size > LARGEST_PUSHED)
        return;
    struct fuse_bufvec pages = FUSE_BUFVEC_INIT(content.size);
    pages.buf[0].mem = (void *)content.data;
    inode->opened = true;
    inode->cached =
        fuse_lowlevel_notify_store(mount->session, inode->id, 0, &pages, FUSE_BUF_NO_SPLICE) == 0;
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
    drop(draft->backing);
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

bool draft_has_room(const Mount *mount, bool is_for_scratch, uint64_t extra)
{
    if (is_for_scratch)
        return !extra || mount->scratch_bytes + extra <= LIMIT_SCRATCH_BYTES;
    return !extra || mount->draft_bytes + extra <= LIMIT_DRAFT_BYTES;
}

int draft_begin(Mount *mount, Inode *inode)
{
    int code = inode_load_for_writing(mount, inode);
    if (code || draft_of(inode))
        return code;
    if (!draft_has_room(mount, false, inode_bytes(inode).size))
        return EFBIG;
    draft_begin_with(mount, inode, inode_bytes(inode));
    return 0;
}

void draft_poison(Inode *inode, int code, const char *cause)
{
    Draft *draft = draft_of(inode);
    if (!draft->poisoned)
        error_set(&draft->poison, code, "%s", cause);
    draft->poisoned = draft->differs = true;
}

static int make_room(Mount *mount, Inode *inode, uint64_t size)
{
    size_t old_size = draft_of(inode)->bytes->size;
    inode_apply(mount, inode, EVENT_WRITTEN);
    if (size > LIMIT_RESOURCE ||
        !draft_has_room(mount, is_scratch(inode), size - MIN(size, old_size))) {
        draft_poison(inode, EFBIG,
                     "it is over a limit: 256 MiB for a file, 320 MiB for all of the game's files "
                     "that are being written, or 512 MiB for all scratch files");
        return EFBIG;
    }
    inode_resize_draft(mount, inode, (size_t)size);
    return 0;
}

/* If earlier bytes are lost, this is a new save, and what was kept of the last one must stay. */
static void mark_changed(Inode *inode, bool loses_bytes)
{
    Draft *draft = draft_of(inode);
    if (loses_bytes) {
        drop(draft->kept);
        draft->kept = NULL;
    }
    draft->differs = true;
    draft->flushed = draft->is_backed = false;
    draft->refused = 0;
    inode_touch(inode);
}

int draft_resize(Mount *mount, Inode *inode, uint64_t size)
{
    Draft *draft = draft_of(inode);
    size_t old_size = draft->bytes->size;
    /* Notepad sets the length after its write, and must not be refused a second time. */
    if (size == old_size && draft->refused && size)
        return 0;
    /* A size that comes before any write is that of content which is still to come. */
    size_t arrived = draft->differs ? old_size - draft->promised : 0;
    int code = make_room(mount, inode, size);
    if (code)
        return code;
    draft->promised = draft->bytes->size - MIN(arrived, draft->bytes->size);
    if (!size)
        draft->poisoned = false;
    mark_changed(inode, size < old_size);
    return 0;
}

int draft_write(Mount *mount, Inode *inode, Bytes data, uint64_t offset)
{
    Draft *draft = draft_of(inode);
    size_t old_size = draft->bytes->size;
    int code = make_room(mount, inode, MAX(offset + data.size, old_size));
    if (code)
        return code;
    memcpy(draft->bytes->data + offset, data.data, data.size);
    draft->promised += draft->bytes->size - old_size;
    draft->promised -= MIN(draft->promised, data.size);
    mark_changed(inode, offset < old_size);
    return draft->poisoned ? draft->poison.code : 0;
}
