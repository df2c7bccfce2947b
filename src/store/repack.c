#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>

typedef struct Home {
    Source *source;
    Replacement *replacements;
    size_t count;
} Home;

Repack *repack_begin(Store *store, Error *error)
{
    SCOPED Repack *repack = NEW(Repack);
    SCOPED char *intent = path_join(store->history, "intent");
    repack->store = store;
    repack->mishaps = file_mishaps();
    bool ready = history_make_folder(store->history, error) &&
                 (repack->transaction = object_adopt(repack, transaction_begin(intent, error))) &&
                 (repack->history = object_adopt(repack, history_load(store->history, error)));
    return ready ? hold(repack) : NULL;
}

static Home *home_of(const Repack *repack, const Place *place)
{
    for (size_t i = 0; i < repack->home_count; i++) {
        const Source *source = repack->homes[i].source;
        if (source->path == place->path && strcmp(source->kind->name, place->kind) == 0)
            return &repack->homes[i];
    }
    return NULL;
}

static const SourceKind *kind_named(const Store *store, const char *name)
{
    for (const SourceKind *const *kind = store->rules->kinds; kind && *kind; kind++)
        if (strcmp((*kind)->name, name) == 0)
            return *kind;
    if (strcmp(name, folder_source.name) == 0)
        return &folder_source;
    return strcmp(name, file_source.name) == 0 ? &file_source : NULL;
}

/* A mount locked what it needs when it began. An undo without one learns that here. */
static bool needs_lock(const Store *store, const Place *place)
{
    for (size_t i = 0; i < store->stack->count; i++)
        if (store->stack->levels[i].layer.path == place->path)
            return !store->stack->levels[i].layer.companion;
    return true;
}

static Home *open_home(Repack *repack, const Place *place, Error *error)
{
    Store *store = repack->store;
    const SourceKind *kind = kind_named(store, place->kind);
    if (!kind)
        return FAIL_NULL(error, ENOTSUP, "%s: a source of the kind \"%s\" is not of this game",
                         place->path, place->kind);
    if (needs_lock(store, place) && !lock_source(store, place->path, error))
        return NULL;
    Source *source = source_open(store, kind, place->path, NULL, error);
    if (!source)
        return NULL;
    APPEND(repack, repack->homes, repack->home_count) =
        (Home){.source = object_adopt(repack, source)};
    return &repack->homes[repack->home_count - 1];
}

bool source_read_for_history(Source *source, Name name, Blob **content, Error *error)
{
    uint64_t origin;
    *content = NULL;
    if (!source->kind->find(source, name, &origin))
        return true;
    *content = source->kind->read(source, name, error);
    if (!*content && error->code == EDAMAGED)
        *content = blob_new();
    return *content || FAIL_IN(error, "%s", name);
}

bool repack_read(Repack *repack, const Place *place, Blob **content, Error *error)
{
    Home *home = home_of(repack, place);
    *content = NULL;
    if (!home && !(home = open_home(repack, place, error)))
        return false;
    if (!home->source->shows(place->name))
        return FAIL(error, EPERM, "%s: not a resource of this game", place->name);
    return source_read_for_history(home->source, place->name, content, error);
}

void repack_replace(Repack *repack, const Place *place, Replacement replacement)
{
    Home *home = home_of(repack, place);
    object_adopt(repack, hold(replacement.content));
    APPEND(repack, home->replacements, home->count) = replacement;
}

bool repack_stage(Repack *repack, Error *error)
{
    for (size_t i = 0; i < repack->home_count; i++) {
        Home *home = &repack->homes[i];
        if (home->count && !home->source->kind->stage(home->source, home->replacements, home->count,
                                                      repack->transaction, error))
            return false;
    }
    return true;
}

uint64_t repack_note(const Repack *repack, const Place *place)
{
    const Home *home = home_of(repack, place);
    for (size_t i = 0; i < home->count; i++)
        if (home->replacements[i].name == place->name)
            return home->replacements[i].note;
    return 0;
}

static bool check_still_valid(const Repack *repack, Error *error)
{
    for (size_t i = 0; i < repack->home_count; i++) {
        Name changed = source_changed_file(repack->homes[i].source, false);
        if (changed)
            return FAIL(error, EBUSY, "%s: another program changed it during the save", changed);
    }
    return file_mishaps() == repack->mishaps ||
           FAIL(error, EIO, "%s: a file could not be read during the save", repack->store->anchor);
}

static void follow(Repack *repack)
{
    Store *store = repack->store;
    const char *target;
    for (size_t i = 0; (target = transaction_target(repack->transaction, i)); i++)
        watch_claim(store, target);
    for (size_t i = 0; i < repack->home_count; i++)
        for (size_t j = 0; j < repack->homes[i].count; j++)
            store_revise(store, repack->homes[i].replacements[j].name);
    store->generation++;
    Error error;
    if (!stack_rebuild(store, &error))
        log_line(LOG_WARNING, "%s", error.text);
}

bool repack_commit(Repack *repack, Error *error)
{
    if (!history_stage(repack->history, repack->transaction, error) ||
        !transaction_prepare(repack->transaction, error) || !check_still_valid(repack, error) ||
        !transaction_commit(repack->transaction, error))
        return false;
    follow(repack);
    history_sweep(repack->history);
    return true;
}
