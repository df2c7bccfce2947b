#include "mount/requests/commands.h"

#include "creaturefs/base/log.h"
#include "creaturefs/mount/control.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/scratch.h"
#include "mount/requests/caller.h"
#include "mount/requests/calls.h"
#include "mount/saving/commit.h"
#include "mount/saving/refresh.h"
#include "mount/saving/stray.h"

#include <stdio.h>
#include <unistd.h>

static bool repack_everything(Mount *mount, Error *error)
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

/* The report says where the scratch files are kept. */
static bool synchronise(Mount *mount, Blob *report, Error *error)
{
    bool is_repacked = repack_everything(mount, error);
    Error trouble;
    bool is_settled = strays_settle(mount, &trouble);
    scratch_report(mount, report);
    if (is_repacked && !is_settled)
        *error = trouble;
    return is_repacked && is_settled;
}

static bool undo(Mount *mount, bool all, Blob *report, Error *error)
{
    refresh_from_disk(mount);
    bool undone = finish_burst(mount, error) && store_undo(mount->tree->store, all, report, error);
    refresh_inodes(mount);
    return undone;
}

static void answer_call(fuse_req_t request, const void *input)
{
    Mount *mount = mount_of(request);
    ControlPiece piece;
    memcpy(&piece, input, sizeof piece);
    if (call_exchange(mount, &piece))
        notifier_reply(mount->notifier, request, 0, &piece, sizeof piece);
    else
        fuse_reply_err(request, EINVAL);
}

static void answer_command(fuse_req_t request, ControlCommand which)
{
    Mount *mount = mount_of(request);
    SCOPED Blob *report = blob_new();
    Error error;
    bool done = which == CONTROL_IDENTIFY ||
                (which == CONTROL_SYNC ? synchronise(mount, report, &error)
                                       : undo(mount, which == CONTROL_UNDO_ALL, report, &error));
    ControlReply reply = {.code = done ? 0 : error.code};
    if (caller_shares_process_numbers(fuse_req_ctx(request)->pid))
        reply.process = getpid();
    snprintf(reply.anchor, sizeof reply.anchor, "%s", store_anchor_of(mount->tree->store));
    snprintf(reply.cause, sizeof reply.cause, "%s", done ? "" : error.text);
    int room = sizeof reply.report - 8;
    snprintf(reply.report, sizeof reply.report, "%.*s%s", room, blob_text(report),
             report->size > (size_t)room ? "...\n" : "");
    notifier_reply(mount->notifier, request, 0, &reply, sizeof reply);
}

void on_ioctl(fuse_req_t request, fuse_ino_t id, unsigned command, void *argument,
              struct fuse_file_info *file, unsigned flags, const void *input, size_t input_size,
              size_t output_size)
{
    (void)argument, (void)file, (void)flags;
    ControlCommand which = _IOC_NR(command);
    bool is_call = command == CONTROL_CALL && input_size == sizeof(ControlPiece) &&
                   output_size == sizeof(ControlPiece);
    bool is_command = command == CONTROL_REQUEST(which) && which >= CONTROL_IDENTIFY &&
                      which <= CONTROL_UNDO_ALL && output_size == sizeof(ControlReply);
    Mount *mount = mount_of(request);
    uid_t caller = fuse_req_ctx(request)->uid;
    if (id != FUSE_ROOT_ID || (!is_call && !is_command))
        fuse_reply_err(request, ENOTTY);
    else if (caller && caller != getuid() && caller != mount->user)
        fuse_reply_err(request, EPERM);
    else if (is_call)
        answer_call(request, input);
    else
        answer_command(request, which);
    announce_wait_anew(mount);
}
