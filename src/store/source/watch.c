/* Which files the sources depend on, and whether another program has changed them. */
#include "disk.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <unistd.h>

/* A file keeps its `number` through our own repacks, so that the resources which a repack leaves
 * alone keep their versions. */
typedef struct {
    uint64_t stamp, number;
} Lineage;

static uint64_t lineage_of(Disk *disk, Name path, uint64_t stamp)
{
    Lineage *lineage = map_get(disk->lineages, key_of(path));
    if (!lineage) {
        lineage = object_alloc(disk->lineages, 1, sizeof *lineage);
        map_put(disk->lineages, key_of(path), lineage);
    }
    if (lineage->stamp != stamp)
        *lineage = (Lineage){stamp, stamp};
    return lineage->number;
}

void watch_claim(Disk *disk, const char *path)
{
    Lineage *lineage = map_get(disk->lineages, key_of(name_if_known(path)));
    if (lineage)
        lineage->stamp = file_guess(path).stamp; /* a miss only makes it seem another's */
}

void watch_disclaim(Disk *disk, const char *path)
{
    Lineage *lineage = map_get(disk->lineages, key_of(name_if_known(path)));
    if (lineage)
        lineage->stamp = 0;
}

/* `target` becomes NULL for a symlink that cannot or must not be followed. */
static bool find_target(const char *path, Name *target, Error *error)
{
    char first_byte;
    *target = name_of(path);
    if (readlink(path, &first_byte, 1) < 0) {
        error_set_errno(error, "%s", path);
        return !is_unreadable(error);
    }
    SCOPED char *resolved = path_resolve(path, error);
    *target = resolved ? name_of(resolved) : NULL;
    if (!resolved && !is_unreadable(error))
        log_once(LOG_WARNING, "%s", error->text);
    return resolved || !is_unreadable(error);
}

bool watch_path(Source *source, const char *path, Watch *watch, Error *error)
{
    Name target;
    *watch = (Watch){.path = name_of(path)};
    if (!find_target(path, &target, error))
        return false;
    if (!target)
        return true;
    watch->path = target;
    if (!file_examine(target, &watch->facts, error))
        return false;
    if (!watch->facts.is_folder)
        watch->lineage = lineage_of(source->store->disk, target, watch->facts.stamp);
    APPEND(source, source->watches, source->watch_count) = *watch;
    return true;
}

bool source_watch(Source *source, const char *path, uint64_t *origin, Error *error)
{
    Watch watch;
    if (!watch_path(source, path, &watch, error))
        return false;
    if (origin)
        *origin = watch.lineage;
    return true;
}

bool source_is_unchanged(const Source *source, bool with_folders, Error *error)
{
    for (size_t i = 0; i < source->watch_count; i++) {
        const Watch *watch = &source->watches[i];
        FileFacts now;
        if (!file_examine(watch->path, &now, error))
            return false;
        if (now.stamp != watch->facts.stamp && (with_folders || !now.is_folder))
            return FAIL(error, EBUSY, "%s: another program changed it during the save",
                        watch->path);
    }
    return true;
}

void each_watch(const Disk *disk, WatchVisitor visit, void *context)
{
    for (size_t i = 0; i < disk->layers->count; i++) {
        const Source *source = disk->layers->levels[i].source;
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
    const Disk *disk = store->disk;
    /* The index stands for what an undo removed. */
    SCOPED char *index = path_join(disk->history, "history");
    int64_t newest = file_guess(index).modified;
    each_watch(disk, note_newest, &newest);
    return newest;
}
