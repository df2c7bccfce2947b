/* Being told by the system when a watched file may have changed. */
#include "disk.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <stdalign.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#define EVENTS                                                                                     \
    (IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF)

typedef struct {
    int events;
    Map *done;
} Listener;

static void listen_to(void *context, const Watch *watch)
{
    Listener *listener = context;
    SCOPED char *parent = path_parent(watch->path);
    const char *folder = watch->facts.is_folder ? watch->path : parent;
    uint64_t key = hash_text(0, folder);
    if (map_get(listener->done, key))
        return;
    map_put(listener->done, key, listener);
    if (inotify_add_watch(listener->events, folder, EVENTS) < 0 && errno == ENOSPC)
        log_once(
            LOG_WARNING,
            "%s: out of inotify watches, so changes by other programs show only at the next save",
            folder);
}

void events_listen(Disk *disk)
{
    SCOPED Map *done = map_new();
    if (disk->events >= 0)
        each_watch(disk, listen_to, &(Listener){disk->events, done});
}

int store_watch_descriptor(Store *store)
{
    Disk *disk = store->disk;
    if (disk->events < 0) {
        disk->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        events_listen(disk);
    }
    return disk->events;
}

bool store_take_events(Store *store)
{
    const Disk *disk = store->disk;
    alignas(struct inotify_event) char buffer[8192];
    bool relevant = disk->events < 0;
    for (ssize_t size;
         disk->events >= 0 && (size = read(disk->events, buffer, sizeof buffer)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            relevant |=
                !event->len || strncmp(event->name, HISTORY_FOLDER, strlen(HISTORY_FOLDER)) != 0;
            at += sizeof *event + event->len;
        }
    }
    return relevant;
}
