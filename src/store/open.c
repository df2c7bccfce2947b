/* Starting up: the layers, the lock, and whatever a crash left unfinished. */
#include "store/history/folder.h"
#include "store/history/journal.h"
#include "store/history/replay.h"
#include "store/view/views.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/store/changes.h"

#include <string.h>
#include <unistd.h>

static void destroy(void *object)
{
    Disk *disk = object;
    drop(disk->layers);
    drop(disk->journal);
    drop(disk->before_burst);
    if (disk->events >= 0)
        close(disk->events);
}

static Store *store_new(const StoreRules *rules, const StoreOptions *options, const char *anchor,
                        Error *error)
{
    SCOPED char *history = history_folder_of(anchor, error);
    if (!history)
        return NULL;
    Disk *disk = NEW(Disk);
    *disk = (Disk){
        .rules = rules,
        .options = options,
        .anchor = name_of(anchor),
        .history = name_of(history),
        .read_only = options->read_only || options->is_rehearsal,
        .generation = 1,
        .events = -1,
        .journal = journal_new(history),
        .cache = object_adopt(disk, cache_new(options->cache_bytes)),
        .revisions = object_adopt(disk, map_new()),
        .lineages = object_adopt(disk, map_new()),
        .locks = object_adopt(disk, map_new()),
        .shown = view_new(disk),
        .latest = object_adopt(disk, view_new(disk)),
    };
    object_on_destroy(disk, destroy);
    object_adopt(disk->shown, disk);
    return disk->shown;
}

char *store_anchor(const StoreOptions *options, Error *error)
{
    return path_resolve(
        options->edits ? options->edits : options->sources[options->source_count - 1], error);
}

/* A file keeps its own name and folder, even as a symlink: its companions lie there. */
static bool add_source_path(Disk *disk, const char *given, Error *error)
{
    FileFacts facts;
    if (!file_examine(given, &facts, error))
        return false;
    SCOPED char *parent = path_parent(given);
    SCOPED char *folder = path_resolve(facts.is_file ? parent : given, error);
    if (!folder)
        return false;
    SCOPED char *file = path_join(folder, path_base(given));
    APPEND(disk, disk->sources, disk->source_count) = name_of(facts.is_file ? file : folder);
    return true;
}

static bool claim_sources(Disk *disk, Error *error)
{
    bool writable = false;
    for (size_t i = 0; i < disk->layers->count; i++) {
        const Level *level = &disk->layers->levels[i];
        if (!level_is_writable(disk, level))
            continue;
        writable = true;
        if (!lock_source(disk, level->layer.path, error))
            return false;
    }
    if (!writable)
        log_line(
            LOG_NOTICE,
            "mounting read only, since %s %s; with -o edits=DIR changes go to a folder of yours",
            disk->anchor,
            access(disk->anchor, W_OK) == 0 && disk->layers->count &&
                    disk->layers->levels[0].layer.guarded
                ? "is only written with -o repack"
                : "cannot be written");
    disk->read_only = !writable;
    return true;
}

static Store *open_layers(const StoreRules *rules, const StoreOptions *options,
                          bool is_history_alone, Error *error)
{
    SCOPED char *anchor = store_anchor(options, error);
    if (!anchor)
        return NULL;
    SCOPED Store *store = store_new(rules, options, anchor, error);
    if (!store)
        return NULL;
    Disk *disk = store->disk;
    disk->is_history_alone = is_history_alone;
    disk->edits = options->edits ? disk->anchor : NULL;
    for (size_t i = 0; i < options->source_count; i++)
        if (!add_source_path(disk, options->sources[i], error))
            return NULL;
    return layers_rebuild(disk, error) ? hold(store) : NULL;
}

static bool start(Disk *disk, Error *error)
{
    if (!disk->read_only &&
        ((disk->edits && !folder_make(disk->edits, error)) || !claim_sources(disk, error)))
        return false;
    if (disk->read_only) {
        replay_show(disk);
        return true;
    }
    if (disk->edits)
        mark_sources_as_shielded(disk);
    return replay_at_start(disk, error);
}

Store *store_open(const StoreRules *rules, const StoreOptions *options, Error *error)
{
    SCOPED Store *store = open_layers(rules, options, false, error);
    return store && start(store->disk, error) ? hold(store) : NULL;
}

Store *store_open_history(const StoreRules *rules, const StoreOptions *options, Error *error)
{
    SCOPED Store *store = open_layers(rules, options, true, error);
    return store && replay_at_start(store->disk, error) ? hold(store) : NULL;
}

const char *store_setting(const Store *store, const char *name)
{
    const StoreOptions *options = store->disk->options;
    for (size_t i = options->setting_count; i--;)
        if (strcmp(options->settings[i].name, name) == 0)
            return options->settings[i].value;
    return NULL;
}

bool store_is_read_only(const Store *store)
{
    return store->disk->read_only;
}

const char *store_anchor_of(const Store *store)
{
    return store->disk->anchor;
}

static bool is_source(const Disk *disk, const char *path)
{
    bool is_ours = false;
    for (size_t i = 0; i < disk->source_count; i++)
        is_ours |= strcmp(path, disk->sources[i]) == 0;
    for (size_t i = 0; i < disk->layers->count; i++) {
        const Layer *layer = &disk->layers->levels[i].layer;
        is_ours |= !layer->companion && strcmp(path, layer->path) == 0;
    }
    return is_ours;
}

bool store_writes(const Store *store, const char *source)
{
    const Disk *disk = store->disk;
    if (disk->read_only || disk->edits)
        return !disk->read_only && strcmp(source, disk->edits) == 0;
    SCOPED char *folder = path_parent(disk->history);
    return strcmp(source, disk->anchor) == 0 || strcmp(source, folder) == 0 ||
           is_source(disk, source);
}

bool store_shields(const Store *store, const char *source)
{
    const Disk *disk = store->disk;
    return !disk->read_only && disk->edits && is_source(disk, source);
}
