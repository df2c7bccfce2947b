#include "repack.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>

typedef struct Home {
    Source *source;
    Replacement *replacements;
    size_t count;
} Home;

Repack *repack_begin(Disk *disk, Error *error)
{
    SCOPED Repack *repack = NEW(Repack);
    SCOPED char *intent = path_join(disk->history, "intent");
    repack->disk = disk;
    if (!history_make_folder(disk->history, error))
        return NULL;
    repack->transaction = object_adopt(repack, transaction_begin(intent, error));
    if (!repack->transaction)
        return NULL;
    repack->history = object_adopt(repack, history_load(disk->history, error));
    return repack->history ? hold(repack) : NULL;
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

static const SourceKind *kind_named(const Disk *disk, const char *name)
{
    for (const SourceKind *const *kind = disk->rules->kinds; kind && *kind; kind++)
        if (strcmp((*kind)->name, name) == 0)
            return *kind;
    if (strcmp(name, folder_source.name) == 0)
        return &folder_source;
    return strcmp(name, file_source.name) == 0 ? &file_source : NULL;
}

/* A mount locked what it needs when it began. An undo without one learns that here. */
static bool needs_lock(const Disk *disk, const Place *place)
{
    for (size_t i = 0; i < disk->layers->count; i++)
        if (disk->layers->levels[i].layer.path == place->path)
            return !disk->layers->levels[i].layer.companion;
    return true;
}

static Home *open_home(Repack *repack, const Place *place, Error *error)
{
    Disk *disk = repack->disk;
    const SourceKind *kind = kind_named(disk, place->kind);
    if (!kind)
        return FAIL_NULL(error, ENOTSUP, "%s: a source of the kind \"%s\" is not of this game",
                         place->path, place->kind);
    if (needs_lock(disk, place) && !lock_source(disk, place->path, error))
        return NULL;
    Source *source = source_open(disk, kind, place->path, NULL, error);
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
    if (!home)
        home = open_home(repack, place, error);
    if (!home)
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
    for (size_t i = 0; i < repack->home_count; i++)
        if (!source_is_unchanged(repack->homes[i].source, false, error))
            return false;
    return true;
}

static void reopen_layers(Repack *repack)
{
    Disk *disk = repack->disk;
    const char *target;
    for (size_t i = 0; (target = transaction_target(repack->transaction, i)); i++)
        watch_claim(disk, target);
    for (size_t i = 0; i < repack->home_count; i++)
        for (size_t j = 0; j < repack->homes[i].count; j++)
            layers_revise(disk, repack->homes[i].replacements[j].name);
    disk->generation++;
    Error error;
    if (layers_rebuild(disk, &error))
        return;
    /* The old layers still show the old files, so the next refresh must see them as changed. */
    log_line(LOG_WARNING, "%s", error.text);
    for (size_t i = 0; (target = transaction_target(repack->transaction, i)); i++)
        watch_disclaim(disk, target);
}

bool repack_commit(Repack *repack, Error *error)
{
    if (!history_stage(repack->history, repack->transaction, error) ||
        !transaction_prepare(repack->transaction, error) || !check_still_valid(repack, error) ||
        !transaction_commit(repack->transaction, error))
        return false;
    reopen_layers(repack);
    history_sweep(repack->history);
    return true;
}
