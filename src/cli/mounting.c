/* The commands mount, unmount and sync. */
#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/mount/control.h"
#include "creaturefs/mount/mount.h"

#include <stdio.h>

bool clear_mount_point(const char *point, Error *error)
{
    ControlReply reply;
    if (!control_is_mount_point(point))
        return true;
    if (control_send(point, CONTROL_IDENTIFY, &reply, error))
        return FAIL(error, EBUSY, "%s already shows %s; unmount it first", point, reply.anchor);
    return error->code == ENOTCONN && control_detach(point, error);
}

bool mount_sources(Arguments *arguments, size_t count, const char *point,
                   void (*when_mounted)(void *context), void *context, Error *error)
{
    path_forbid(point);
    SCOPED Tree *tree = arguments_open_tree(arguments, count, error);
    MountOptions options = {.point = point,
                            .fuse_options = blob_text(arguments->fuse_options),
                            .foreground = arguments->foreground,
                            .cache_bytes = arguments->store.cache_bytes,
                            .jobs = known_jobs,
                            .quiet = arguments->quiet,
                            .when_mounted = when_mounted,
                            .context = context};
    return tree && folder_make(point, error) && mount_run(tree, &options, error);
}

bool command_mount(Arguments *arguments, Error *error)
{
    SCOPED char *point = arguments_destination(arguments, "mount point", error);
    if (!point || !clear_mount_point(point, error))
        return false;
    if (file_guess(point).is_file)
        return FAIL(error, ENOTDIR, "the mount point %s is a file; the last word must be a folder",
                    point);
    return mount_sources(arguments, arguments->word_count - 1, point, NULL, NULL, error);
}

static char *mount_point_of(const Arguments *arguments, Error *error)
{
    SCOPED char *point = path_resolve(arguments->words[0], error);
    if (point && !control_is_mount_point(point))
        return FAIL_NULL(error, EINVAL, "%s is not a creaturefs mount point", arguments->words[0]);
    return hold(point);
}

bool command_sync(Arguments *arguments, Error *error)
{
    ControlReply reply;
    SCOPED char *point = mount_point_of(arguments, error);
    return point && control_send(point, CONTROL_SYNC, &reply, error);
}

bool command_unmount(Arguments *arguments, Error *error)
{
    SCOPED char *point = mount_point_of(arguments, error);
    if (!point)
        return false;
    /* A journal that cannot be repacked is safe on disk, so that is no reason to stay mounted. */
    ControlReply reply;
    Error trouble;
    bool synced = control_send(point, CONTROL_SYNC, &reply, &trouble);
    if (!synced && trouble.code == ENOTCONN) {
        log_line(LOG_NOTICE, "%s: the daemon had ended; the next mount finishes whatever it left",
                 point);
        return control_detach(point, error);
    }
    if (!control_unmount(point, reply.process, error))
        return false;
    for (char *rest = reply.report; rest && *rest;)
        log_line(LOG_NOTICE, "%s", text_split(&rest, '\n'));
    if (!synced)
        *error = trouble;
    return synced;
}
