/* The caller's side of control.h. */
#include "creaturefs/mount/control.h"

#include "creaturefs/base/name.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A program that has just ended may still be closing its files. */
#define UNMOUNT_TRIES 10
#define PAUSE_MICROSECONDS 50000

/* The kernel writes some bytes as \ooo. getmntent knows only some of them, and not that of "#". */
static Name take_word(char **line)
{
    SCOPED Blob *word = blob_new();
    for (const char *at = text_split(line, ' '); at && *at; at++) {
        bool is_octal = *at == '\\' && strspn(at + 1, "01234567") >= 3;
        int byte = is_octal ? (at[1] - '0') * 64 + (at[2] - '0') * 8 + at[3] - '0' : *at;
        blob_u8(word, (uint8_t)byte);
        at += is_octal ? 3 : 0;
    }
    return name_of(blob_text(word));
}

static bool is_ours(const char *type, const char *options)
{
    return strcmp(type, "fuse." MOUNT_TYPE) == 0 ||
           strstr(options, name_format(",max_read=%u", MARKING_MAX_READ));
}

MountTable *control_mount_table(void)
{
    MountTable *mounts = NEW(MountTable);
    FILE *table = fopen("/proc/self/mounts", "re");
    if (!table)
        return mounts;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, table) > 0;) {
        char *rest = line;
        Name source = take_word(&rest), point = take_word(&rest);
        Name type = take_word(&rest), options = take_word(&rest);
        if (is_ours(type, options))
            APPEND(mounts, mounts->rows, mounts->count) =
                (MountRow){point, source, bytes_begin_with(bytes_of_text(options), "ro,")};
    }
    free(line);
    fclose(table);
    return mounts;
}

bool control_is_mount_point(const char *resolved_path)
{
    SCOPED MountTable *mounts = control_mount_table();
    for (size_t i = 0; i < mounts->count; i++)
        if (strcmp(mounts->rows[i].point, resolved_path) == 0)
            return true;
    return false;
}

bool control_send(const char *point, ControlCommand command, ControlReply *reply, Error *error)
{
    memset(reply, 0, sizeof *reply);
    int root = open(point, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool reached = (root >= 0 && ioctl(root, CONTROL_REQUEST(command), reply) == 0) ||
                   FAIL_ERRNO(error, "%s: the mount does not answer", point);
    if (root >= 0)
        close(root);
    reply->anchor[sizeof reply->anchor - 1] = reply->report[sizeof reply->report - 1] = 0;
    return reached && (!reply->code ||
                       FAIL(error, reply->code, "%.*s", (int)sizeof reply->cause, reply->cause));
}

static Blob *request_for(const char *job, const JobCall *call)
{
    const char *terminal = call->terminal > 0 ? ttyname(call->terminal) : NULL;
    Blob *request = blob_new();
    control_add_field(request, job);
    control_add_field(request, call->source ? call->source : "");
    control_add_field(request, terminal ? terminal : "");
    for (size_t i = 0; call->words && i < call->words->count; i++)
        control_add_field(request, call->words->items[i]);
    return request;
}

/* Sets errno when it fails. */
static bool exchange(int root, const Blob *request, Blob *answer)
{
    ControlPiece piece = {0};
    size_t sent = 0;
    do {
        control_fill_piece(&piece, request, &sent);
        if (ioctl(root, CONTROL_CALL, &piece) != 0)
            return false;
        blob_append(answer, piece.data, MIN(piece.size, sizeof piece.data));
    } while (piece.has_more);
    return true;
}

bool control_call(const char *point, const char *job, const JobCall *call, Error *error)
{
    SCOPED Blob *request = request_for(job, call), *answer = blob_new();
    int root = open(point, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool reached = (root >= 0 && exchange(root, request, answer)) ||
                   FAIL_ERRNO(error, "%s: the mount does not answer", point);
    if (root >= 0)
        close(root);
    if (!reached && error->code == ENOTTY)
        return FAIL(error, ENOTTY, "%s: an older creaturefs serves it; unmount, and mount again",
                    point);
    if (!reached)
        return false;
    SCOPED Strings *fields = control_fields(answer);
    long long code;
    if (fields->count < ANSWER_FIELDS || !text_to_integer(fields->items[ANSWER_CODE], &code))
        return FAIL(error, EPROTO, "%s: the mount's answer is incomplete", point);
    fputs(fields->items[ANSWER_LOG], stderr);
    if (call->report)
        blob_printf(call->report, "%s", fields->items[ANSWER_REPORT]);
    return !code || FAIL(error, (int)code, "%s", fields->items[ANSWER_CAUSE]);
}

static bool try_unmounting(const char *point, bool lazily)
{
    if (geteuid() == 0)
        return umount2(point, lazily ? MNT_DETACH : 0) == 0;
    char *const words[] = {"fusermount3", lazily ? "-uqz" : "-uq", "--", (char *)point, NULL};
    pid_t child;
    int status;
    return posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

bool control_detach(const char *point, Error *error)
{
    return try_unmounting(point, true) ||
           FAIL(error, EPERM, "%s: its daemon has ended, and only its owner can unmount it", point);
}

bool control_unmount(const char *point, int process, Error *error)
{
    int daemon = process ? (int)syscall(SYS_pidfd_open, process, 0) : -1;
    bool done = false;
    for (int tries = 0; !done && tries < UNMOUNT_TRIES; tries++) {
        if (tries)
            usleep(PAUSE_MICROSECONDS);
        done = try_unmounting(point, false);
    }
    if (daemon >= 0) {
        while (done && poll(&(struct pollfd){.fd = daemon, .events = POLLIN}, 1, -1) < 0 &&
               errno == EINTR)
            continue;
        close(daemon);
    }
    return done ||
           FAIL(error, EBUSY,
                "%s is still in use: close the files, shells and windows that are in it", point);
}
