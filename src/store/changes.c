#include "creaturefs/store/changes.h"

#include "creaturefs/store/working.h"
#include "store/history/history.h"
#include "store/history/undo.h"

#include <string.h>

bool store_travel(Store *store, Journey journey, Blob *report, Error *error)
{
    if (store->disk->read_only)
        return FAIL(error, EROFS, "the mount is read only");
    return store_end_burst(store, error) && undo_or_redo(store->disk, journey, report, error);
}

bool store_undo(Store *store, bool all, Blob *report, Error *error)
{
    return store_travel(store, (Journey){.kind = all ? UNDO_ALL : UNDO_LAST}, report, error);
}

bool store_print_changes(Store *store, const char *source, Blob *report, Error *error)
{
    Name folder = history_for_source(store->disk, source, error);
    if (!folder)
        return false;
    SCOPED History *history = history_load(folder, error);
    if (history)
        history_list(history, source ? source : store->disk->anchor, report);
    return history != NULL;
}

/* A mount has all its sources at once, and takes a resource from the highest. */
static bool check_is_named(const Disk *disk, const Level *holder, Name name, const char *source,
                           Error *error)
{
    for (size_t i = 0; source && i < disk->layers->count; i++) {
        const Level *level = &disk->layers->levels[i];
        bool is_part = level->layer.path != disk->anchor && strcmp(level->layer.path, source) == 0;
        if (is_part && level != holder && !layer_is_folder(&level->layer))
            return FAIL(error, EPERM, "%s: the mount takes it from %s, not from %s; unmount first",
                        name, holder->layer.path, source);
    }
    return true;
}

bool store_remove(Store *store, Name name, const char *source, Blob *report, Error *error)
{
    Disk *disk = store->disk;
    if (!store_end_burst(store, error))
        return false;
    const Level *holder = route_of_removal(disk, name, error);
    if (!holder || !check_is_named(disk, holder, name, source, error))
        return false;
    Name path = holder->layer.path;
    SCOPED Store *fork = store_fork(store);
    if (!store_put(fork, name, NULL, error) ||
        !store_commit(fork, name_format("remove %s", name), COMMIT_ALONE, error))
        return false;
    blob_printf(report, "removed %s from %s\n", name, path);
    const Source *lower = store_source_of(store, name);
    if (lower)
        blob_printf(report, "another %s now shows, from %s\n", name, lower->path);
    return true;
}

bool store_take_trouble(Store *store, Error *error)
{
    *error = store->disk->trouble;
    store->disk->trouble.code = 0;
    return !error->code;
}
