/* The daemon: the one thread that owns all state. It serves requests, timers, signals and changes
 * on disk. */
#include "creaturefs/mount/mount.h"

#include "creaturefs/base/log.h"
#include "mount/inodes/announcer.h"
#include "mount/inodes/content.h"
#include "mount/inodes/kernel_cache.h"
#include "mount/inodes/scratch.h"
#include "mount/requests/calls.h"
#include "mount/requests/handles.h"
#include "mount/requests/look_ahead.h"
#include "mount/requests/names.h"
#include "mount/saving/refresh.h"
#include "mount/saving/refusal.h"
#include "mount/saving/stray.h"
#include "mount/session.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define DEVICE "/dev/fuse"
/* Lets another program finish writing before we look. */
#define SETTLING_TIME (150 * MILLISECOND)
/* Going to sleep and being woken costs more than most requests, so we wait this long awake. */
#define SPINNING_TIME (MILLISECOND / 8)
/* How long requests may keep timers and signals waiting. */
#define LONGEST_RUN (20 * MILLISECOND)
/* An inode costs about 300 bytes, and all of them may take half as much memory as the cache. */
#define CACHE_BYTES_PER_INODE 600
#define FEWEST_INODES 50000

static void run_timers(Mount *mount)
{
    int64_t now = clock_steady();
    Error error;
    if (now >= mount->look_at_disk)
        refresh_from_disk(mount);
    if (now >= mount->next_unhiding)
        unhide_due_names(mount);
    if (now >= mount->next_retry)
        retry_refresh(mount);
    if (now >= mount->burst_ends && !finish_burst(mount, &error)) {
        log_line(LOG_WARNING, "%s", error.text);
        alert_user(mount, "A save is not in the game", error.text);
    }
    /* This can take long enough to seem a pause, so it waits for the burst's end. */
    if (mount->burst_ends != NEVER && now >= mount->strays_settle)
        mount->strays_settle = mount->burst_ends;
    if (now >= mount->strays_settle && !strays_settle(mount, &error))
        log_once(LOG_WARNING, "%s", error.text);
    if (now >= mount->next_announcing)
        announce_waiting(mount);
}

static bool is_worth_staying_awake(const Mount *mount, int64_t now, int64_t last_work)
{
    if (drawing_pool_load(mount->drawing_pool))
        return false; /* The threads that draw need the cores. */
    return now - last_work <= SPINNING_TIME || look_ahead_expects_request(mount, now);
}

/* Serves requests while they keep coming. Returns false once the mount has gone. */
static bool serve_requests(Mount *mount, struct fuse_buf *buffer, bool has_spare_core)
{
    int64_t began = clock_steady(), last = began;
    for (int64_t now = began; now - began < LONGEST_RUN; now = clock_steady()) {
        int result = fuse_session_receive_buf(mount->session, buffer);
        if (result > 0) {
            fuse_session_process_buf(mount->session, buffer);
            kernel_prune_names(mount);
            announce_wait_for_pause(mount);
            last = clock_steady();
        } else if (result != -EAGAIN && result != -EINTR) {
            return false;
        } else if (!has_spare_core || !is_worth_staying_awake(mount, now, last)) {
            break;
        } else if (look_ahead_step(mount)) {
            last = clock_steady();
        } else {
            sched_yield();
        }
    }
    return true;
}

static int milliseconds_to_next_timer(const Mount *mount)
{
    int64_t next = MIN(MIN(mount->burst_ends, mount->next_retry),
                       MIN(mount->look_at_disk, mount->next_unhiding));
    next = MIN(next, MIN(mount->strays_settle, mount->next_announcing));
    int64_t left = next - clock_steady();
    return next == NEVER ? -1 : (int)(MAX(left, 0) / MILLISECOND + 1);
}

static void serve(Mount *mount, int signals)
{
    Store *store = mount->tree->store;
    enum { REQUESTS, SIGNALS, DISK, DRAWINGS };
    struct pollfd waits[] = {{fuse_session_fd(mount->session), POLLIN, 0},
                             {signals, POLLIN, 0},
                             {store_watch_descriptor(store), POLLIN, 0},
                             {drawing_pool_descriptor(mount->drawing_pool), POLLIN, 0}};
    fcntl(waits[REQUESTS].fd, F_SETFL, O_NONBLOCK);
    cpu_set_t cores;
    bool has_spare_core = sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) > 1;
    struct fuse_buf buffer = {0};
    /* A source may have changed before the watch began. */
    mount->look_at_disk = clock_steady() + SECOND;
    /* After a signal we go on until the notifier is done: it may be waiting for a request. */
    for (bool stopping = false; !stopping || !notifier_is_idle(mount->notifier);) {
        if (poll(waits, COUNT_OF(waits), stopping ? 1 : milliseconds_to_next_timer(mount)) < 0)
            continue;
        stopping |= waits[SIGNALS].revents != 0;
        if (waits[DISK].revents && store_take_events(store))
            mount->look_at_disk = MIN(mount->look_at_disk, clock_steady() + SETTLING_TIME);
        if (waits[DRAWINGS].revents)
            opens_resume(mount);
        if (waits[REQUESTS].revents && !serve_requests(mount, &buffer, has_spare_core))
            break;
        run_timers(mount);
    }
    free(buffer.mem);
}

/* The kernel does not always get to send the last releases. */
static bool wind_up(Mount *mount, Error *error)
{
    opens_abandon(mount);
    for (Handle *handle; (handle = map_next(mount->handles, &(size_t){0}));) {
        const Draft *draft = draft_of(handle->inode);
        if (handle->writes && draft && draft->differs && !draft->flushed && draft->bytes->size)
            draft_poison(handle->inode, EINVAL, "it was still being written when the mount ended");
        handle_close(mount, handle);
    }
    /* The exit status is about the last batch alone. */
    refresh_inodes(mount);
    mount->trouble.code = 0;
    bool repacked = finish_burst(mount, error);
    SCOPED Inodes *inodes = inodes_active(mount);
    for (size_t i = 0; i < inodes->count; i++)
        if (is_scratch(inodes->items[i]) && inodes->items[i]->standing == ATTACHED)
            scratch_keep(mount, inodes->items[i]);
    /* Whoever ejects the mount in a file manager sees no log. */
    SCOPED Blob *report = blob_new();
    scratch_report(mount, report);
    if (report->size)
        alert_user(mount, "Your own files were kept", blob_text(report));
    if (repacked && mount->trouble.code)
        *error = mount->trouble;
    return repacked && !mount->trouble.code;
}

/* Unmounting closes the descriptor that the notifier writes to. Its writes fail at once when the
 * mount has gone, so the limit matters only if serving ended for another cause. */
static void let_notifier_finish(Mount *mount)
{
    int64_t deadline = clock_steady() + SECOND;
    while (!notifier_is_idle(mount->notifier) && clock_steady() < deadline)
        usleep(1000);
}

static bool run_mounted(Mount *mount, const MountOptions *options, Error *error)
{
    if (options->when_mounted)
        options->when_mounted(options->context);
    if (fuse_daemonize(options->foreground) != 0)
        return FAIL(error, EIO, "cannot go into the background");
    mount->notifier = notifier_start(mount->session);
    if (!mount->notifier)
        return FAIL_ERRNO(error, "cannot start a thread");
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    int signals = signalfd(-1, &blocked, SFD_CLOEXEC);
    inodes_start(mount);
    announcer_start(mount, options->point);
    serve(mount, signals);
    let_notifier_finish(mount);
    /* With the mount gone, nothing that winding up tells the kernel can block. */
    fuse_session_unmount(mount->session);
    bool repacked = wind_up(mount, error);
    notifier_stop(mount->notifier);
    calls_end(mount);
    inodes_end(mount);
    close(signals);
    return repacked;
}

static bool check_device(Error *error)
{
    if (access(DEVICE, R_OK | W_OK) == 0)
        return true;
    return FAIL(error, errno,
                "cannot mount, because " DEVICE " %s. Load the fuse module or give the container "
                "that device; creaturefs export works without it",
                errno == ENOENT ? "is missing" : "cannot be opened");
}

bool mount_run(Tree *tree, const MountOptions *options, Error *error)
{
    if (!check_device(error))
        return false;
    SCOPED Mount *mount = NEW(Mount);
    *mount =
        (Mount){.tree = tree,
                .jobs = options->jobs,
                .calls = object_adopt(mount, map_new()),
                .generation = store_generation(tree->store),
                .burst_ends = NEVER,
                .next_unhiding = NEVER,
                .next_retry = NEVER,
                .strays_settle = NEVER,
                .next_announcing = NEVER,
                .quiet_until = options->quiet ? NEVER : 0,
                .umask = 022,
                .user = getuid(),
                .group = getgid(),
                .handles = object_adopt(mount, map_new()),
                .most_inodes = MAX(options->cache_bytes / CACHE_BYTES_PER_INODE, FEWEST_INODES)};
    mount->look_ahead = object_adopt(mount, look_ahead_new());
    mount->drawing_pool = object_adopt(mount, drawing_pool_new(error));
    if (!mount->drawing_pool)
        return false;
    mount->session = session_new(mount, options->fuse_options);
    if (!mount->session)
        return FAIL(error, EINVAL, "libfuse refused the options %s", options->fuse_options);
    /* Blocked before mounting, so that no signal can leave a dead mount behind. */
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGTERM);
    sigaddset(&stopping, SIGHUP);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    signal(SIGPIPE, SIG_IGN);
    bool served = fuse_session_mount(mount->session, options->point) == 0
                      ? run_mounted(mount, options, error)
                      : FAIL(error, EIO, "cannot mount on %s", options->point);
    fuse_session_unmount(mount->session);
    fuse_session_destroy(mount->session);
    return served;
}
