/* The caller's side of control.h. */
#include "creaturefs/mount/control.h"

#include "creaturefs/base/name.h"

#include <fcntl.h>
#include <mntent.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A program that has just ended may still be closing its files. */
#define UNMOUNT_TRIES 10
#define PAUSE_MICROSECONDS 50000

MountTable *control_mount_table(void)
{
    MountTable *mounts = NEW(MountTable);
    FILE *table = setmntent("/proc/self/mounts", "re");
    if (!table)
        return mounts;
    for (const struct mntent *entry; (entry = getmntent(table));)
        if (strcmp(entry->mnt_type, "fuse.creaturefs") == 0)
            APPEND(mounts, mounts->rows, mounts->count) =
                (MountRow){name_of(entry->mnt_dir), name_of(entry->mnt_fsname),
                           hasmntopt(entry, MNTOPT_RO) != NULL};
    endmntent(table);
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

static bool run_fusermount(const char *point)
{
    char *const words[] = {"fusermount3", "-uq", "--", (char *)point, NULL};
    pid_t child;
    int status;
    return posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

bool control_unmount(const char *point, int process, Error *error)
{
    int daemon = process ? (int)syscall(SYS_pidfd_open, process, 0) : -1;
    bool done = false;
    for (int tries = 0; !done && tries < UNMOUNT_TRIES; tries++) {
        if (tries)
            usleep(PAUSE_MICROSECONDS);
        done = geteuid() == 0 ? umount2(point, 0) == 0 : run_fusermount(point);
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
