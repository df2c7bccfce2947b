#include "mount/requests/commands.h"

#include "creaturefs/base/log.h"
#include "creaturefs/mount/control.h"
#include "mount/saving/commit.h"
#include "mount/saving/refresh.h"

#include <stdio.h>
#include <unistd.h>

static bool synchronise(Mount *mount, Error *error)
{
    SCOPED Inodes *inodes = inodes_active(mount);
    int refused = 0;
    for (size_t i = 0; i < inodes->count; i++) {
        const Draft *draft = draft_of(inodes->items[i]);
        if (draft && !draft->refused && !draft->poisoned &&
            commit_draft(mount, inodes->items[i], AT_SYNC))
            refused++;
    }
    refresh_from_disk(mount);
    if (!finish_burst(mount, error))
        return false;
    if (mount->trouble.code) {
        *error = mount->trouble;
        mount->trouble.code = 0;
        return false;
    }
    return !refused || FAIL(error, EIO, "%d saves could not be written; see _log.txt", refused);
}

static bool undo(Mount *mount, bool all, Blob *report, Error *error)
{
    refresh_from_disk(mount);
    bool undone = finish_burst(mount, error) && store_undo(mount->tree->store, all, report, error);
    refresh_inodes(mount);
    return undone;
}

void on_ioctl(fuse_req_t request, fuse_ino_t id, unsigned command, void *argument,
              struct fuse_file_info *file, unsigned flags, const void *input, size_t input_size,
              size_t output_size)
{
    (void)argument, (void)file, (void)flags, (void)input, (void)input_size;
    Mount *mount = mount_of(request);
    ControlCommand which = _IOC_NR(command);
    uid_t caller = fuse_req_ctx(request)->uid;
    if (id != FUSE_ROOT_ID || command != CONTROL_REQUEST(which) || which < CONTROL_IDENTIFY ||
        which > CONTROL_UNDO_ALL || output_size != sizeof(ControlReply)) {
        fuse_reply_err(request, ENOTTY);
        return;
    }
    if (caller && caller != getuid() && caller != mount->user) {
        fuse_reply_err(request, EPERM);
        return;
    }
    SCOPED Blob *report = blob_new();
    Error error;
    bool done = which == CONTROL_IDENTIFY ||
                (which == CONTROL_SYNC ? synchronise(mount, &error)
                                       : undo(mount, which == CONTROL_UNDO_ALL, report, &error));
    ControlReply reply = {.code = done ? 0 : error.code, .process = getpid()};
    snprintf(reply.anchor, sizeof reply.anchor, "%s", store_anchor_of(mount->tree->store));
    snprintf(reply.cause, sizeof reply.cause, "%s", done ? "" : error.text);
    int room = sizeof reply.report - 8;
    snprintf(reply.report, sizeof reply.report, "%.*s%s", room, blob_text(report),
             report->size > (size_t)room ? "...\n" : "");
    notifier_reply(mount->notifier, request, 0, &reply, sizeof reply);
}
