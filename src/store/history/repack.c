#include "repack.h"
#include "folder.h"
#include "trust.h"
#include "versions.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>
#include <unistd.h>

typedef struct Home {
    Source *source;
    Replacement *replacements;
    size_t count;
} Home;

bool repack_add_history(Repack *repack, const char *folder, Error *error)
{
    History *history = object_adopt(repack, history_load(folder, error));
    if (history)
        APPEND(repack, repack->histories, repack->history_count) = history;
    return history != NULL;
}

Repack *repack_begin(Disk *disk, const char *history, Error *error)
{
    SCOPED Repack *repack = NEW(Repack);
    SCOPED char *intent = path_join(history, "intent");
    repack->disk = disk;
    if (!history_make_folder(history, error) || !trust_recover(disk, history, error))
        return NULL;
    repack->transaction = object_adopt(repack, transaction_begin(intent, error));
    return repack->transaction && repack_add_history(repack, history, error) ? hold(repack) : NULL;
}

static Home *home_of(const Repack *repack, const ResourcePlace *place)
{
    for (size_t i = 0; i < repack->home_count; i++) {
        const Source *source = repack->homes[i].source;
        if (source->path == place->path && strcmp(source->kind->name, place->kind) == 0)
            return &repack->homes[i];
    }
    return NULL;
}

/* A mount locked what it needs when it began. An undo without one learns that here. */
static bool claim_place(Disk *disk, const ResourcePlace *place, Error *error)
{
    const Level *level = level_of_place(disk, place);
    if (!level)
        return lock_source(disk, place->path, error);
    return level_check_is_there(disk, level, error) &&
           (level->layer.companion || lock_source(disk, level->layer.path, error));
}

static Home *open_home(Repack *repack, const ResourcePlace *place, Error *error)
{
    Disk *disk = repack->disk;
    const SourceKind *kind = kind_of_place(disk, place);
    if (!kind)
        return FAIL_NULL(error, ENOTSUP, "%s: a source of the kind \"%s\" is not of this game",
                         place->path, place->kind);
    if (!claim_place(disk, place, error))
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

bool repack_read(Repack *repack, const ResourcePlace *place, Blob **content, Error *error)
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

bool source_try(Source *source, Replacement replacement, Error *error)
{
    SCOPED Transaction *trial = transaction_trial();
    if (!source->kind->stage(source, &replacement, 1, trial, error) && error->code != TRIAL_PASSED)
        return false;
    /* The trial ends at the first file, and an archive's index may be a second. */
    return source->kind->is_loose || access(source->path, W_OK) == 0 ||
           FAIL_ERRNO(error, "cannot write %s", source->path);
}

bool repack_allows(const Repack *repack, const ResourcePlace *place, Replacement replacement,
                   Error *error)
{
    Source *source = home_of(repack, place)->source;
    /* A removal takes the link away, and follows none. */
    return (!replacement.content || trust_link(source, place, error)) &&
           source_try(source, replacement, error);
}

void repack_replace(Repack *repack, const ResourcePlace *place, Replacement replacement)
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

const Replacement *repack_replacement(const Repack *repack, const ResourcePlace *place)
{
    const Home *home = home_of(repack, place);
    for (size_t i = 0; home && i < home->count; i++)
        if (home->replacements[i].name == place->name)
            return &home->replacements[i];
    return NULL;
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
    for (size_t i = 0; i < repack->history_count; i++)
        if (repack->histories[i]->is_changed &&
            !history_stage(repack->histories[i], repack->transaction, error))
            return false;
    if (!transaction_prepare(repack->transaction, error) || !check_still_valid(repack, error) ||
        !transaction_commit(repack->transaction, error))
        return false;
    reopen_layers(repack);
    for (size_t i = 0; i < repack->history_count; i++)
        versions_sweep(repack->histories[i]);
    return true;
}
