/* Starting up: the layers, the lock, and whatever a crash left unfinished. */
#include "store/history/history.h"
#include "store/history/journal.h"
#include "store/view/views.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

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
        .journal = NEW(Journal),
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

static bool load_journal(Disk *disk, Error *error)
{
    Journal *journal = journal_load(disk->history, error);
    if (!journal)
        return false;
    drop(disk->journal);
    disk->journal = journal;
    for (size_t i = 0; i < journal->count; i++) {
        Name name = journal->saves[i]->place.name;
        SCOPED WorkingCopy *copy =
            copy_new(name, journal->saves[i]->content, copy_new_version(disk));
        view_set_copy(disk->latest, name, copy);
    }
    return true;
}

/* A journal is replayed unasked, and may have come with a stranger's mod. So a mount replays only
 * into its own sources and their folder. */
static bool check_journal_is_ours(const Disk *disk, const char *folder, Error *error)
{
    for (size_t i = 0; i < disk->journal->count; i++) {
        const Pending *save = disk->journal->saves[i];
        /* An undo has no sources, and may finish what only replaces known content. */
        bool is_ours = path_is_within(save->place.path, folder) ||
                       (!disk->source_count && !digest_is_absent(&save->base));
        for (size_t j = 0; j < disk->layers->count; j++)
            is_ours |= disk->layers->levels[j].layer.path == save->place.path;
        if (!is_ours)
            return FAIL(error, EPERM,
                        "%s/journal has an unfinished save for %s; mount that source too, or "
                        "delete the journal if the save is not yours",
                        disk->history, save->place.path);
    }
    return true;
}

static bool recover(Disk *disk, Error *error)
{
    SCOPED char *folder = path_parent(disk->history);
    SCOPED char *intent = path_join(disk->history, "intent");
    if (!lock_folder(disk, folder, error) || !history_check_format(disk->history, error))
        return false;
    bool interrupted = access(intent, F_OK) == 0 || errno != ENOENT;
    if (interrupted && !(transaction_recover(intent, error) && layers_rebuild(disk, error)))
        return false;
    if (!load_journal(disk, error) || !check_journal_is_ours(disk, folder, error))
        return false;
    Error trouble;
    if (!store_end_burst(disk->shown, &trouble))
        log_line(LOG_WARNING, "%s", trouble.text);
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

/* A reader may not finish a batch that a crash left, but it can show it. */
static void show_journal(Disk *disk)
{
    Error error;
    if (!history_check_format(disk->history, &error) || !load_journal(disk, &error))
        log_line(LOG_WARNING, "%s", error.text);
    else if (disk->journal->count)
        log_line(
            LOG_NOTICE,
            "%s holds saves that are shown but not yet repacked; a writable mount will do that",
            disk->history);
}

static bool start(Disk *disk, Error *error)
{
    const StoreOptions *options = disk->options;
    disk->edits = options->edits ? disk->anchor : NULL;
    for (size_t i = 0; i < options->source_count; i++)
        if (!add_source_path(disk, options->sources[i], error))
            return false;
    if (!layers_rebuild(disk, error))
        return false;
    if (!disk->read_only &&
        ((disk->edits && !folder_make(disk->edits, error)) || !claim_sources(disk, error)))
        return false;
    if (!disk->read_only)
        return recover(disk, error);
    show_journal(disk);
    return true;
}

Store *store_open(const StoreRules *rules, const StoreOptions *options, Error *error)
{
    SCOPED char *anchor = store_anchor(options, error);
    if (!anchor)
        return NULL;
    SCOPED Store *store = store_new(rules, options, anchor, error);
    return store && start(store->disk, error) ? hold(store) : NULL;
}

Store *store_open_history(const StoreRules *rules, const char *anchor, Error *error)
{
    static const StoreOptions options = {.cache_bytes = MEBIBYTE};
    SCOPED Store *store = store_new(rules, &options, anchor, error);
    if (!store || !layers_rebuild(store->disk, error) || !recover(store->disk, error))
        return NULL;
    return hold(store);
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

bool store_writes(const Store *store, const char *source)
{
    const Disk *disk = store->disk;
    if (disk->read_only || disk->edits)
        return !disk->read_only && strcmp(source, disk->edits) == 0;
    SCOPED char *folder = path_parent(disk->history);
    bool is_ours = strcmp(source, disk->anchor) == 0 || strcmp(source, folder) == 0;
    for (size_t i = 0; i < disk->source_count; i++)
        is_ours |= strcmp(source, disk->sources[i]) == 0;
    for (size_t i = 0; i < disk->layers->count; i++) {
        const Layer *layer = &disk->layers->levels[i].layer;
        is_ours |= !layer->companion && strcmp(source, layer->path) == 0;
    }
    return is_ours;
}
