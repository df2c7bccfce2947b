#include "mount/inodes/announcer.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RECENT_FOLDERS 64
/* The mount cannot be unmounted while we touch it. So we wait for a pause this long, and a script
 * that unmounts after its last step is gone by then. */
#define PAUSE (250 * MILLISECOND)
/* A program that only reads, and never stops, keeps the changes back no longer than this. */
#define LONGEST_WAIT (3 * SECOND)

/* The ids of folders, the latest first. */
typedef struct {
    uint64_t ids[RECENT_FOLDERS];
} Recent;

/* An object. */
struct Announcer {
    const char *point;
    int to_thread;        /* a pipe */
    Recent listed, shown; /* apart, so that a script's walk does not push a window's folder out */
    Map *waiting;         /* held inodes, by id */
    int64_t deadline;     /* for those */
};

/* A pipe keeps a write of this size whole. */
typedef struct {
    uint16_t size;
    char path[PIPE_BUF - sizeof(uint16_t)];
} Announcement;

/* What the thread is lent until it posts `is_taken`. */
typedef struct {
    int pipe;
    const Strings *descriptors; /* all that the process has open */
    sem_t is_taken;
} ThreadStart;

/* Gives the calling thread a table of descriptors of its own, with only the pipe in it. Older
 * kernels lack close_range, and ThreadSanitizer would take a close() for one in the shared table.
 */
static bool keep_only_pipe(const ThreadStart *start)
{
    if (unshare(CLONE_FILES) != 0)
        return false;
    for (size_t i = 0; i < start->descriptors->count; i++) {
        long long descriptor;
        if (text_to_integer(start->descriptors->items[i], &descriptor) && descriptor != start->pipe)
            syscall(SYS_close, (int)descriptor);
    }
    return true;
}

/* The thread, which shares nothing but the pipe. */
static void *touch_paths(void *argument)
{
    ThreadStart *start = argument;
    int pipe = start->pipe;
    /* It must not hold /dev/fuse open. After a kill it would wait for good for our own answer. */
    bool is_apart = keep_only_pipe(start);
    sem_post(&start->is_taken);
    if (!is_apart)
        return NULL;
    Announcement message;
    while (read(pipe, &message.size, sizeof message.size) > 0 &&
           read(pipe, message.path, message.size) > 0) {
        struct stat facts;
        if (lstat(message.path, &facts) == 0 && lchown(message.path, facts.st_uid, (gid_t)-1) != 0)
            continue; /* It has gone again, and that is announced too. */
    }
    return NULL;
}

static void drop_waiting(void *object)
{
    Announcer *announcer = object;
    size_t cursor = 0;
    for (Inode *inode; (inode = map_next(announcer->waiting, &cursor));)
        drop(inode);
    drop(announcer->waiting);
}

static bool start_thread(int pipe)
{
    Error no_proc;
    SCOPED Strings *descriptors = folder_names("/proc/self/fd", &no_proc);
    if (!descriptors || !descriptors->count)
        return false;
    ThreadStart start = {.pipe = pipe, .descriptors = descriptors};
    sem_init(&start.is_taken, 0, 0);
    pthread_t thread;
    if (pthread_create(&thread, NULL, touch_paths, &start) != 0)
        return false;
    pthread_detach(thread);
    while (sem_wait(&start.is_taken) != 0)
        continue; /* A signal came. */
    return true;
}

void announcer_start(Mount *mount, const char *point)
{
    int ends[2];
    if (store_is_read_only(mount->tree->store) || pipe2(ends, O_CLOEXEC) != 0)
        return;
    /* What does not fit is dropped, since the thread may be waiting for us. */
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETPIPE_SZ, (int)MEBIBYTE);
    if (!start_thread(ends[0]))
        return;
    Announcer *announcer = mount->announcer = object_adopt(mount, NEW(Announcer));
    *announcer = (Announcer){point, ends[1], .waiting = map_new()};
    object_on_destroy(announcer, drop_waiting);
}

/* RECENT_FOLDERS if it is not there. */
static size_t place_of(const Recent *recent, const Inode *folder)
{
    size_t place = 0;
    while (place < RECENT_FOLDERS && recent->ids[place] != folder->id)
        place++;
    return place;
}

static void remember(Recent *recent, const Inode *folder)
{
    size_t later = place_of(recent, folder);
    memmove(recent->ids + 1, recent->ids, MIN(later, RECENT_FOLDERS - 1) * sizeof *recent->ids);
    recent->ids[0] = folder->id;
}

void folder_was_listed(Mount *mount, const Inode *folder)
{
    if (mount->announcer)
        remember(&mount->announcer->listed, folder);
}

/* The kernel lists a folder from its cache the second time, but asks again for a missing name. */
void name_was_missed(Mount *mount, const Inode *folder, const char *name)
{
    if (mount->announcer && (strcmp(name, ".hidden") == 0 || strcmp(name, ".directory") == 0))
        remember(&mount->announcer->shown, folder);
}

static bool is_waiting(const Mount *mount)
{
    return mount->announcer && map_count(mount->announcer->waiting);
}

void announce_wait_for_pause(Mount *mount)
{
    if (is_waiting(mount))
        mount->next_announcing = MIN(clock_steady() + PAUSE, mount->announcer->deadline);
}

void announce_wait_anew(Mount *mount)
{
    if (is_waiting(mount))
        mount->announcer->deadline = clock_steady() + LONGEST_WAIT;
    announce_wait_for_pause(mount);
}

void announce(Mount *mount, const Inode *inode)
{
    Announcer *announcer = mount->announcer;
    if (!announcer)
        return;
    const Inode *folder = type_of(inode) == NODE_FOLDER ? inode : inode->parent;
    if (place_of(&announcer->listed, folder) == RECENT_FOLDERS &&
        place_of(&announcer->shown, folder) == RECENT_FOLDERS)
        return;
    if (!map_get(announcer->waiting, inode->id))
        map_put(announcer->waiting, inode->id, hold(inode));
    announce_wait_anew(mount);
}

void announce_withdraw(Mount *mount, const Inode *inode)
{
    if (!mount->announcer)
        return;
    const Inode *waiting = map_get(mount->announcer->waiting, inode->id);
    map_put(mount->announcer->waiting, inode->id, NULL);
    drop(waiting);
}

static void send_path(const Announcer *announcer, const Inode *inode)
{
    SCOPED char *below = inode->parent ? inode_path(inode->parent, inode->name) : text_format(".");
    SCOPED char *path = path_join(announcer->point, below);
    Announcement message = {.size = (uint16_t)(strlen(path) + 1)};
    if (strlen(path) >= sizeof message.path)
        return;
    memcpy(message.path, path, message.size);
    write_all(announcer->to_thread,
              (Bytes){(const uint8_t *)&message, sizeof message.size + message.size});
}

void announce_waiting(Mount *mount)
{
    Announcer *announcer = mount->announcer;
    mount->next_announcing = NEVER;
    size_t cursor = 0;
    for (const Inode *inode; (inode = map_next(announcer->waiting, &cursor));)
        send_path(announcer, inode);
    drop_waiting(announcer);
    announcer->waiting = map_new();
}
