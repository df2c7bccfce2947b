/* Talking to a running mount from another process, through an ioctl on its root. */
#pragma once

#include "creaturefs/base/blob.h"

#include <sys/ioctl.h>

/* The numbers and the layout are shared with daemons of other versions. */
typedef enum { CONTROL_IDENTIFY = 1, CONTROL_SYNC, CONTROL_UNDO, CONTROL_UNDO_ALL } ControlCommand;

typedef struct {
    int32_t code; /* 0, or the errno of `cause` */
    int32_t process;
    char anchor[4096]; /* see store_anchor */
    char cause[1024];
    char report[10240];
} ControlReply;

#define CONTROL_REQUEST(command) _IOR('c', command, ControlReply)

typedef struct {
    const char *point;
    const char *source; /* its anchor, unless -o fsname= said otherwise */
    bool read_only;
} MountRow;

/* An object. */
typedef struct {
    MountRow *rows;
    size_t count;
} MountTable;

/* All creaturefs mounts, dead ones too. Looks into none of them. */
MountTable *control_mount_table(void);
bool control_is_mount_point(const char *resolved_path);

/* False if the daemon cannot be reached (ENOTCONN if it is dead) or the command failed. */
bool control_send(const char *point, ControlCommand command, ControlReply *reply, Error *error);
/* Unmounts, and waits for `process` to end unless it is 0. */
bool control_unmount(const char *point, int process, Error *error);
