/* Which layer a change to a resource goes to. */
#include "disk.h"

#include "creaturefs/base/path.h"

#include <unistd.h>

static bool is_open_to_changes(const Disk *disk, const Layer *layer)
{
    return source_kind_is_writable(layer->kind) && (!layer->guarded || disk->options->repack);
}

/* The highest level of a SOURCE in which the resource may be created. */
static const Level *taker_of(const Disk *disk, size_t group, Name name)
{
    for (size_t i = 0; i < disk->layers->count; i++) {
        const Level *level = &disk->layers->levels[i];
        if (level->group == group && level->layer.takes && level->layer.takes(name) &&
            level->source->shows(name) && is_open_to_changes(disk, &level->layer))
            return level;
    }
    return NULL;
}

const Level *route_of(const Disk *disk, Name name, Error *error)
{
    if (disk->read_only && (!disk->options->is_rehearsal || disk->options->read_only))
        return FAIL_NULL(error, EROFS, "the mount is read only");
    uint64_t origin;
    const Level *holder = layers_find(disk, name, &origin);
    if (holder && !disk->edits && is_open_to_changes(disk, &holder->layer))
        return holder;
    const Level *taker =
        taker_of(disk, holder && !disk->edits ? holder->group : disk->layers->group, name);
    if (taker && (!holder || taker <= holder))
        return taker;
    if (disk->edits)
        return FAIL_NULL(error, EPERM, "%s: the game would not load it as a loose file in %s", name,
                         disk->edits);
    if (holder && !source_kind_is_writable(holder->layer.kind))
        return FAIL_NULL(
            error, EROFS,
            "%s: %s is never written; with -o edits=DIR changes go to a folder of yours", name,
            holder->source->path);
    if (holder)
        return FAIL_NULL(error, EROFS,
                         "%s: %s is only written with -o repack; -o edits=DIR leaves it alone",
                         name, holder->source->path);
    return FAIL_NULL(error, EPERM,
                     "%s: a new resource has nowhere to go in %s; mount its folder, or use "
                     "-o edits=DIR",
                     name, disk->sources[disk->source_count - 1]);
}

const Level *route_of_removal(const Disk *disk, Name name, Error *error)
{
    uint64_t origin;
    const Level *holder = layers_find(disk, name, &origin);
    if (!holder || holder->layer.companion)
        return FAIL_NULL(error, ENOENT, "%s: there is no such resource in %s", name, disk->anchor);
    if (!holder->layer.kind->can_remove && !layer_is_folder(&holder->layer))
        return FAIL_NULL(error, EPERM, "%s: nothing can be removed from %s", name,
                         holder->layer.path);
    if (disk->edits && holder != disk->layers->levels)
        return FAIL_NULL(error, EPERM, "%s: it lies in %s, which edits= never touches", name,
                         holder->layer.path);
    return route_of(disk, name, error);
}

bool check_is_still_there(const char *path, Error *error)
{
    FileFacts facts;
    return file_examine(path, &facts, error) &&
           (facts.stamp || FAIL(error, ENOENT, "%s is missing; was it moved or renamed?", path));
}

bool level_check_is_there(const Disk *disk, const Level *level, Error *error)
{
    return check_is_still_there(
        level->group < disk->source_count ? disk->sources[level->group] : disk->edits, error);
}

bool store_can_save(Store *store, Name name)
{
    Error nowhere;
    return route_of(store->disk, name, &nowhere) != NULL;
}

static bool can_write(const char *path)
{
    if (access(path, W_OK) == 0)
        return true;
    if (errno != ENOENT)
        return false;
    SCOPED char *parent = path_parent(path);
    return can_write(parent);
}

bool level_is_writable(const Disk *disk, const Level *level)
{
    const Layer *layer = &level->layer;
    if (layer->companion || !is_open_to_changes(disk, layer) ||
        (disk->edits && level != disk->layers->levels))
        return false;
    SCOPED char *parent = path_parent(layer->path);
    return can_write(layer->path) && can_write(disk->history) &&
           (layer_is_folder(layer) || can_write(parent));
}
