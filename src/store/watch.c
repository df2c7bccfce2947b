/* Noticing what other programs do to the sources. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <stdalign.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#define EVENTS                                                                                     \
    (IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF)

/* A file keeps its `number` through our own repacks, so that the resources which a repack leaves
 * alone keep their versions. */
typedef struct {
    uint64_t stamp, number;
} Lineage;

static uint64_t lineage_of(Store *store, Name path, uint64_t stamp)
{
    Lineage *lineage = map_get(store->lineages, key_of(path));
    if (!lineage) {
        lineage = object_alloc(store->lineages, 1, sizeof *lineage);
        map_put(store->lineages, key_of(path), lineage);
    }
    if (lineage->stamp != stamp)
        *lineage = (Lineage){stamp, stamp};
    return lineage->number;
}

void watch_claim(Store *store, const char *path)
{
    Lineage *lineage = map_get(store->lineages, key_of(name_if_known(path)));
    if (lineage)
        lineage->stamp = file_facts(path).stamp;
}

Watch watch_path(Source *source, const char *path)
{
    char target;
    Watch watch = {.path = name_of(path)};
    if (readlink(path, &target, 1) >= 0) {
        Error error;
        SCOPED char *resolved = path_resolve(path, &error);
        if (!resolved) {
            log_once(LOG_WARNING, "%s", error.text);
            return watch;
        }
        watch.path = name_of(resolved);
    }
    watch.facts = file_facts(watch.path);
    if (!watch.facts.is_folder)
        watch.lineage = lineage_of(source->store, watch.path, watch.facts.stamp);
    APPEND(source, source->watches, source->watch_count) = watch;
    return watch;
}

uint64_t source_watch(Source *source, const char *path)
{
    return watch_path(source, path).lineage;
}

Name source_changed_file(const Source *source, bool with_folders)
{
    for (size_t i = 0; i < source->watch_count; i++) {
        const Watch *watch = &source->watches[i];
        FileFacts now = file_facts(watch->path);
        if (now.stamp != watch->facts.stamp && (with_folders || !now.is_folder))
            return watch->path;
    }
    return NULL;
}

typedef void (*WatchVisitor)(void *context, const Watch *watch);

static void each_watch(const Store *store, WatchVisitor visit, void *context)
{
    for (size_t i = 0; i < store->stack->count; i++) {
        const Source *source = store->stack->levels[i].source;
        for (size_t j = 0; j < source->watch_count; j++)
            visit(context, &source->watches[j]);
    }
}

static void note_newest(void *newest, const Watch *watch)
{
    *(int64_t *)newest = MAX(*(int64_t *)newest, watch->facts.is_file ? watch->facts.modified : 0);
}

int64_t store_modified(const Store *store)
{
    /* The index stands for what an undo removed. */
    SCOPED char *index = path_join(store->history, "history");
    int64_t newest = file_facts(index).modified;
    each_watch(store, note_newest, &newest);
    return newest;
}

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

void watch_listen(Store *store)
{
    SCOPED Map *done = map_new();
    if (store->events >= 0)
        each_watch(store, listen_to, &(Listener){store->events, done});
}

int store_watch_descriptor(Store *store)
{
    if (store->events < 0) {
        store->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        watch_listen(store);
    }
    return store->events;
}

bool store_take_events(Store *store)
{
    alignas(struct inotify_event) char buffer[8192];
    bool relevant = store->events < 0;
    for (ssize_t size;
         store->events >= 0 && (size = read(store->events, buffer, sizeof buffer)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            relevant |=
                !event->len || strncmp(event->name, HISTORY_FOLDER, strlen(HISTORY_FOLDER)) != 0;
            at += sizeof *event + event->len;
        }
    }
    return relevant;
}

static void add_to_signature(void *signature, const Watch *watch)
{
    *(uint64_t *)signature =
        hash_pointer(hash_mix(*(uint64_t *)signature, watch->lineage), watch->path);
}

void store_refresh(Store *store)
{
    uint64_t before = 0, after = 0;
    each_watch(store, add_to_signature, &before);
    SCOPED Stack *old = hold(store->stack);
    Error error;
    if (!stack_rebuild(store, &error)) {
        /* Perhaps it is being written just now. Saves open their files afresh, so they are safe. */
        log_once(LOG_WARNING, "%s; showing it as it was", error.text);
        return;
    }
    each_watch(store, add_to_signature, &after);
    if (after == before) {
        /* What was borrowed from the old stack must stay valid until the generation changes. */
        drop(store->stack);
        store->stack = hold(old);
        return;
    }
    store->generation++;
    if (store_in_batch(store) && !store_end_batch(store, &error))
        log_line(LOG_WARNING, "%s", error.text);
}
