/* Starting up: the stack, the lock, and whatever a crash left unfinished. */
#include "internal.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>
#include <unistd.h>

static void destroy(void *object)
{
    Store *store = object;
    drop(store->stack);
    drop(store->journal);
    drop(store->frozen);
    if (store->events >= 0)
        close(store->events);
}

static Store *store_new(const StoreRules *rules, const StoreOptions *options, const char *anchor)
{
    Store *store = NEW(Store);
    SCOPED char *history = history_folder_of(anchor);
    *store = (Store){
        .rules = rules,
        .options = options,
        .anchor = name_of(anchor),
        .history = name_of(history),
        .read_only = options->read_only,
        .generation = 1,
        .events = -1,
        .journal = NEW(Journal),
        .cache = object_adopt(store, cache_new(options->cache_bytes)),
        .revisions = object_adopt(store, map_new()),
        .lineages = object_adopt(store, map_new()),
        .locks = object_adopt(store, map_new()),
    };
    object_on_destroy(store, destroy);
    return store;
}

char *store_anchor(const StoreOptions *options, Error *error)
{
    return path_resolve(
        options->edits ? options->edits : options->sources[options->source_count - 1], error);
}

/* A file keeps its own name and folder, even as a symlink: its companions lie there. */
static bool add_source_path(Store *store, const char *given, Error *error)
{
    bool is_file = file_facts(given).is_file;
    SCOPED char *folder = is_file ? path_parent(given) : NULL;
    SCOPED char *resolved = path_resolve(is_file ? folder : given, error);
    SCOPED char *path =
        resolved && is_file ? path_join(resolved, path_base(given)) : hold(resolved);
    if (path)
        APPEND(store, store->sources, store->source_count) = name_of(path);
    return path != NULL;
}

static bool load_journal(Store *store, Error *error)
{
    Journal *journal = journal_load(store->history, error);
    if (!journal)
        return false;
    drop(store->journal);
    store->journal = journal;
    return true;
}

/* A journal is replayed unasked, and may have come with a stranger's mod. So a mount replays only
 * into its own sources and their folder. */
static bool check_journal_is_ours(const Store *store, const char *folder, Error *error)
{
    for (size_t i = 0; i < store->journal->count; i++) {
        const Pending *save = store->journal->saves[i];
        /* An undo has no sources, and may finish what only replaces known content. */
        bool is_ours = path_is_within(save->place.path, folder) ||
                       (!store->source_count && !digest_is_absent(&save->base));
        for (size_t j = 0; j < store->stack->count; j++)
            is_ours |= store->stack->levels[j].layer.path == save->place.path;
        if (!is_ours)
            return FAIL(error, EPERM,
                        "%s/journal has an unfinished save for %s; mount that source too, or "
                        "delete the journal if the save is not yours",
                        store->history, save->place.path);
    }
    return true;
}

static bool recover(Store *store, Error *error)
{
    SCOPED char *folder = path_parent(store->history);
    SCOPED char *intent = path_join(store->history, "intent");
    if (!lock_folder(store, folder, error) || !history_check_format(store->history, error))
        return false;
    bool interrupted = access(intent, F_OK) == 0 || errno != ENOENT;
    if (interrupted && !(transaction_recover(intent, error) && stack_rebuild(store, error)))
        return false;
    if (!load_journal(store, error) || !check_journal_is_ours(store, folder, error))
        return false;
    Error trouble;
    if (!store_end_batch(store, &trouble))
        log_line(LOG_WARNING, "%s", trouble.text);
    return true;
}

static bool claim_sources(Store *store, Error *error)
{
    bool writable = false;
    for (size_t i = 0; i < store->stack->count; i++) {
        const Level *level = &store->stack->levels[i];
        if (!level_is_writable(store, level))
            continue;
        writable = true;
        if (!lock_source(store, level->layer.path, error))
            return false;
    }
    if (!writable)
        log_line(
            LOG_NOTICE,
            "mounting read only, since %s %s; with -o edits=DIR changes go to a folder of yours",
            store->anchor,
            access(store->anchor, W_OK) == 0 && store->stack->count &&
                    store->stack->levels[0].layer.guarded
                ? "is only written with -o repack"
                : "cannot be written");
    store->read_only = !writable;
    return true;
}

/* A reader may not finish a batch that a crash left, but it can show it. */
static void show_journal(Store *store)
{
    Error error;
    if (!history_check_format(store->history, &error) || !load_journal(store, &error))
        log_line(LOG_WARNING, "%s", error.text);
    else if (store->journal->count)
        log_line(
            LOG_NOTICE,
            "%s holds saves that are shown but not yet repacked; a writable mount will do that",
            store->history);
}

Store *store_open(const StoreRules *rules, const StoreOptions *options, Error *error)
{
    SCOPED char *anchor = store_anchor(options, error);
    if (!anchor)
        return NULL;
    SCOPED Store *store = store_new(rules, options, anchor);
    store->edits = options->edits ? store->anchor : NULL;
    for (size_t i = 0; i < options->source_count; i++)
        if (!add_source_path(store, options->sources[i], error))
            return NULL;
    if (!stack_rebuild(store, error))
        return NULL;
    if (!store->read_only &&
        ((store->edits && !folder_make(store->edits, error)) || !claim_sources(store, error)))
        return NULL;
    if (store->read_only)
        show_journal(store);
    else if (!recover(store, error))
        return NULL;
    return hold(store);
}

Store *store_open_history(const StoreRules *rules, const char *anchor, Error *error)
{
    static const StoreOptions options = {.cache_bytes = MEBIBYTE};
    SCOPED Store *store = store_new(rules, &options, anchor);
    return stack_rebuild(store, error) && recover(store, error) ? hold(store) : NULL;
}
