/* Talking to a running mount from another process, through an ioctl on its root. */
#pragma once

#include "creaturefs/mount/job.h"

#include <string.h>
#include <sys/ioctl.h>

/* The numbers and the layout are shared with daemons of other versions. */
typedef enum { CONTROL_IDENTIFY = 1, CONTROL_SYNC, CONTROL_UNDO, CONTROL_UNDO_ALL } ControlCommand;

typedef struct {
    int32_t code;    /* 0, or the errno of `cause` */
    int32_t process; /* the daemon's number, or 0 if it would mean another process to the caller */
    char anchor[4096]; /* see store_anchor */
    char cause[1024];
    char report[10240];
} ControlReply;

#define CONTROL_REQUEST(command) _IOR('c', command, ControlReply)

/* A job's request and its answer are fields that each end in a NUL. They travel in pieces. The
 * caller's piece that has no more after it starts the job, and empty ones fetch the rest. */
typedef struct {
    uint32_t ticket; /* the daemon's number for the call; 0 in the first piece */
    uint32_t size, has_more;
    uint8_t data[16000];
} ControlPiece;

#define CONTROL_CALL _IOWR('c', 5, ControlPiece)

enum { REQUEST_JOB, REQUEST_SOURCE, REQUEST_TERMINAL, REQUEST_WORDS };
enum { ANSWER_CODE, ANSWER_CAUSE, ANSWER_LOG, ANSWER_REPORT, ANSWER_FIELDS };

/* The jobs that every daemon has. They succeed if store_writes or store_shields holds for the
 * call's source. */
#define JOB_WRITES "writes"
#define JOB_SHIELDS "shields"

static inline void control_add_field(Blob *message, const char *text)
{
    blob_append(message, text, strlen(text) + 1);
}

/* They point into the message. */
static inline Strings *control_fields(Blob *message)
{
    Strings *fields = NEW(Strings);
    const char *text = blob_text(message);
    for (size_t at = 0; at < message->size; at += strlen(text + at) + 1)
        APPEND(fields, fields->items, fields->count) = text + at;
    return fields;
}

static inline void control_fill_piece(ControlPiece *piece, const Blob *message, size_t *sent)
{
    piece->size = (uint32_t)MIN(message->size - *sent, sizeof piece->data);
    memcpy(piece->data, message->data + *sent, piece->size);
    *sent += piece->size;
    piece->has_more = *sent < message->size;
}

/* A mount is known by its type. One that was given another with -o subtype= is known by this value
 * of max_read, which the mount table shows too, and which is too large to limit anything. */
#define MOUNT_TYPE "creaturefs"
#define MARKING_MAX_READ 1668441715U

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
/* Has the daemon run a job, and repeats on standard error what that logged. ENOTTY says that the
 * daemon is too old for jobs. */
bool control_call(const char *point, const char *job, const JobCall *call, Error *error);
/* Unmounts, and waits for `process` to end unless it is 0. */
bool control_unmount(const char *point, int process, Error *error);
/* Takes away a mount whose daemon has ended, even if a shell or a window is still in it. */
bool control_detach(const char *point, Error *error);
