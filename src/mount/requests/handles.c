#include "mount/requests/handles.h"

#include "creaturefs/base/log.h"
#include "mount/inodes/content.h"
#include "mount/inodes/scratch.h"
#include "mount/requests/caller.h"
#include "mount/requests/look_ahead.h"
#include "mount/saving/commit.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"

static Handle *handle_of(const struct fuse_file_info *file)
{
    return (Handle *)(uintptr_t)file->fh; /* NOLINT(performance-no-int-to-ptr): FUSE's own way */
}

static bool wants_to_write(const struct fuse_file_info *file)
{
    return (file->flags & O_ACCMODE) != O_RDONLY;
}

/* The kernel answers ESTALE by looking the name up and opening it again, but only once. */
static bool needs_new_lookup(fuse_req_t request, Inode *inode, const struct fuse_file_info *file)
{
    Mount *mount = mount_of(request);
    pid_t caller = fuse_req_ctx(request)->pid + 1;
    pid_t *retrying = &mount->retrying[(size_t)caller % COUNT_OF(mount->retrying)];
    bool is_second_try = *retrying == caller;
    *retrying = 0;
    if (is_second_try)
        return false;
    /* Those who are reading keep what they opened, so the writer gets an inode of its own. */
    if (inode->standing == ATTACHED && is_real(inode) && inode->writable && wants_to_write(file) &&
        is_open(inode) && !has_writers(inode))
        inode_succeed(mount, inode, SUPERSEDED);
    if (inode->standing != ATTACHED)
        *retrying = caller;
    return inode->standing != ATTACHED;
}

/* A kind that is only sometimes writable knows why not, and says so when it is asked to save. It is
 * given the file's own content, since anything that is cut short would not reach it. */
static bool find_why_read_only(Mount *mount, const Inode *inode, Error *why)
{
    Target target = {.folder = inode->parent, .name = inode->name};
    SCOPED Blob *content = tree_read(mount->tree, &inode->node, why);
    return content && !target_rehearse(mount, &target, bytes_of(content), why) &&
           why->code == EACCES;
}

static int refuse_writing(Mount *mount, const Inode *inode)
{
    SCOPED char *path = inode_path(inode->parent, inode->name);
    Error why;
    if (find_why_read_only(mount, inode, &why))
        log_line(LOG_REFUSED, "%s", why.text);
    else
        log_line(LOG_REFUSED, "%s: it is read only", path);
    prolong_burst(mount);
    return EACCES;
}

static void offer_pages(Mount *mount, Inode *inode, struct fuse_file_info *file)
{
    if (!wants_to_write(file))
        inode_push_pages(mount, inode);
    file->keep_cache = inode->cached;
    inode->opened = inode->cached = true;
}

static int errno_of_failed_load(const Error *error)
{
    return error->code == EFBIG ? EFBIG : EIO;
}

static int prepare_to_open(Mount *mount, Inode *inode, bool writes, bool empties)
{
    if (!is_real(inode))
        return draft_of(inode) ? 0 : ENOENT;
    if (writes && !inode->writable)
        return refuse_writing(mount, inode);
    if (empties || draft_of(inode))
        return 0;
    if (writes)
        return inode_load_for_writing(mount, inode);
    Error error;
    if (inode_load(mount, inode, &error))
        return 0;
    return errno_of_failed_load(&error);
}

Handle *handle_open(fuse_req_t request, Inode *inode, struct fuse_file_info *file, int *code)
{
    Mount *mount = mount_of(request);
    bool writes = wants_to_write(file), empties = writes && file->flags & O_TRUNC;
    *code = prepare_to_open(mount, inode, writes, empties);
    if (*code)
        return NULL;

    Handle *handle = NEW(Handle);
    *handle = (Handle){object_adopt(handle, hold(inode)), writes,
                       .opener = writes ? caller_thread_group(fuse_req_ctx(request)->pid) : 0};
    map_put(mount->handles, key_of(handle), handle);
    Activity *activity = inode_activity(mount, inode);
    if (writes)
        activity->writers++;
    else
        activity->readers++;
    if (empties) {
        draft_begin_with(mount, inode, bytes_of_text(""));
        draft_of(inode)->writer = handle->opener;
        draft_resize(mount, inode, 0);
    }
    inode->pinned |= is_real(inode) && inode->writable && inode->node.kind->style == SAVED_AS_TEXT;
    file->fh = (uintptr_t)handle;
    file->noflush = !writes;
    file->direct_io = is_live(inode);
    if (!is_live(inode))
        offer_pages(mount, inode, file);
    return handle;
}

void handle_close(Mount *mount, Handle *handle)
{
    Inode *inode = handle->inode;
    if (!handle->writes)
        inode->activity->readers--;
    else if (!--inode->activity->writers)
        commit_and_end_draft(mount, inode);
    inode_tidy(mount, inode);
    map_put(mount->handles, key_of(handle), NULL);
    drop(handle);
}

/* An object: an open that waits for its picture. */
typedef struct {
    fuse_req_t request;
    struct fuse_file_info file;
    Inode *inode;
    uint64_t stamp; /* of the inode, when the drawing was prepared */
} WaitingOpen;

/* Returns whether another thread now draws the file, so that the reply comes later. */
static bool wait_for_drawing(fuse_req_t request, Inode *inode, const struct fuse_file_info *file)
{
    Mount *mount = mount_of(request);
    if (wants_to_write(file) || inode->standing != ATTACHED)
        return false;
    SCOPED Drawing *drawing = inode_slow_drawing(mount, inode);
    if (!drawing)
        return false;
    SCOPED WaitingOpen *waiting = NEW(WaitingOpen);
    *waiting = (WaitingOpen){request, *file, object_adopt(waiting, hold(inode)), inode->stamp};
    return drawing_pool_submit(mount->drawing_pool, drawing, waiting);
}

static void open_inode(fuse_req_t request, Inode *inode, struct fuse_file_info *file)
{
    Mount *mount = mount_of(request);
    if (wait_for_drawing(request, inode, file))
        return;
    int code;
    Handle *handle = handle_open(request, inode, file, &code);
    if (!handle)
        fuse_reply_err(request, code);
    else if (fuse_reply_open(request, file) != 0)
        handle_close(mount, handle);
    else if (!handle->writes)
        look_ahead_after_opening(mount, inode);
}

void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    Inode *inode = inode_by_id(mount_of(request), id);
    if (!inode || needs_new_lookup(request, inode, file))
        fuse_reply_err(request, ESTALE);
    else
        open_inode(request, inode, file);
}

/* A picture whose inode shows something else by now is drawn again. An inode that has only lost its
 * name is still opened, as if that had come first: the kernel would not take a second ESTALE. */
static void resume_open(Mount *mount, const DrawingTask *task)
{
    WaitingOpen *waiting = task->errand;
    Inode *inode = waiting->inode;
    bool is_current = inode->stamp == waiting->stamp;
    if (is_current && !task->content) {
        log_failure(&task->error);
        fuse_reply_err(waiting->request, errno_of_failed_load(&task->error));
        return;
    }
    if (is_current)
        inode_take_content(mount, inode, task->content);
    open_inode(waiting->request, inode, &waiting->file);
}

void opens_resume(Mount *mount)
{
    for (DrawingTask *task; (task = drawing_pool_collect(mount->drawing_pool)); drop(task))
        resume_open(mount, task);
}

void opens_abandon(Mount *mount)
{
    drawing_pool_stop(mount->drawing_pool);
    for (DrawingTask *task; (task = drawing_pool_collect(mount->drawing_pool)); drop(task))
        fuse_reply_err(((WaitingOpen *)task->errand)->request, ENOTCONN);
}

static void reply_with_part(fuse_req_t request, Bytes content, size_t size, off_t offset)
{
    size_t start = MIN((size_t)offset, content.size);
    fuse_reply_buf(request, (const char *)content.data + start, MIN(size, content.size - start));
}

void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
             struct fuse_file_info *file)
{
    (void)id;
    const Inode *inode = handle_of(file)->inode;
    if (!is_live(inode)) {
        reply_with_part(request, inode_bytes(inode), size, offset);
        return;
    }
    Error error;
    SCOPED Blob *content = tree_read(mount_of(request)->tree, &inode->node, &error);
    if (content)
        reply_with_part(request, bytes_of(content), size, offset);
    else
        fuse_reply_err(request, EIO);
}

static int write_through(Mount *mount, const struct fuse_file_info *file, Bytes data,
                         uint64_t offset)
{
    Handle *handle = handle_of(file);
    bool appends = file->flags & O_APPEND && !file->writepage;
    Inode *inode = handle->inode;
    int code = draft_begin(mount, inode);
    if (code)
        return code;
    Draft *draft = draft_of(inode);
    draft->writer = handle->opener;
    /* After a failed write the kernel's idea of the end is behind ours. */
    uint64_t at = appends ? draft->bytes->size : offset;
    /* Buffered writers repeat a write that failed, and others may try again with better content. */
    if (draft->refused && at + data.size == draft->bytes->size &&
        bytes_equal(data, (Bytes){draft->bytes->data + at, data.size}))
        return draft->refused;
    if (draft->poisoned && !at && completes_file(mount, inode, data, data.size))
        draft_resize(mount, inode, 0);
    code = draft_write(mount, inode, data, at);
    if (code)
        return draft->poisoned ? code_for_program(&draft->poison) : code;
    /* A mapped file's pages come at any time, even halfway through an edit. */
    bool continues = !file->writepage && at <= handle->written;
    if (continues)
        handle->written = at + data.size;
    if (continues &&
        completes_file(mount, inode, (Bytes){draft->bytes->data, at + data.size}, data.size))
        return judge_written(mount, inode, at + data.size);
    /* A shell reports a failed write, and not a failed close. */
    return appends ? commit_draft(mount, inode, AT_APPEND) : 0;
}

void on_write(fuse_req_t request, fuse_ino_t id, const char *data, size_t size, off_t offset,
              struct fuse_file_info *file)
{
    (void)id;
    int code = write_through(mount_of(request), file, (Bytes){(const uint8_t *)data, size},
                             (uint64_t)offset);
    if (code)
        fuse_reply_err(request, code);
    else
        fuse_reply_write(request, size);
}

void on_flush(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)id;
    Mount *mount = mount_of(request);
    const Handle *handle = handle_of(file);
    Draft *draft = handle->writes ? draft_of(handle->inode) : NULL;
    if (!draft || !draft->differs) {
        fuse_reply_err(request, 0);
        return;
    }
    pid_t caller = fuse_req_ctx(request)->pid;
    draft->flushed = true;
    if (draft->bytes->size && caller_was_killed(caller))
        draft_poison(handle->inode, EINVAL,
                     "the program that wrote it was killed, so it may be cut short");
    bool is_last = handle->opener != UNSEEN_CALLER &&
                   caller_thread_group(caller) == handle->opener &&
                   handle->inode->activity->writers == 1;
    int code = commit_draft(mount, handle->inode, is_last ? AT_OPENERS_CLOSE : AT_OTHERS_CLOSE);
    notifier_reply(mount->notifier, request, code, NULL, 0);
}

void on_fsync(fuse_req_t request, fuse_ino_t id, int data_only, struct fuse_file_info *file)
{
    (void)id, (void)data_only;
    Mount *mount = mount_of(request);
    Inode *inode = handle_of(file)->inode;
    int code = commit_draft(mount, inode, AT_OTHERS_CLOSE);
    Error error;
    if (!code && !scratch_back(mount, inode, &error)) {
        log_line(LOG_WARNING, "%s", error.text);
        code = code_for_program(&error);
    }
    fuse_reply_err(request, code);
}

void on_release(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)id;
    handle_close(mount_of(request), handle_of(file));
    fuse_reply_err(request, 0);
}
