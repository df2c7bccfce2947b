#include "trust.h"
#include "store/source/loose.h"

#include "creaturefs/base/path.h"

#include <string.h>

const SourceKind *kind_of_place(const Disk *disk, const ResourcePlace *place)
{
    for (const SourceKind *const *kind = disk->rules->kinds; kind && *kind; kind++)
        if ((*kind)->stage && strcmp((*kind)->name, place->kind) == 0)
            return *kind;
    if (strcmp(place->kind, folder_source.name) == 0)
        return &folder_source;
    return strcmp(place->kind, file_source.name) == 0 ? &file_source : NULL;
}

ResourcePlace place_in_level(const Level *level, Name name)
{
    Source *source = level->source;
    if (source->kind->folder_of)
        return (ResourcePlace){name, name_of(folder_source.name),
                               source->kind->folder_of(source, name)};
    return (ResourcePlace){name, name_of(source->kind->name), source->path};
}

/* A loose file is the same whether it was mounted alone or with its folder. */
static bool holds(const Level *level, const SourceKind *kind, const ResourcePlace *place)
{
    Source *source = level->source;
    if (!source->shows(place->name))
        return false;
    if (source->kind == kind)
        return source->path == place->path;
    if (kind != &folder_source && kind != &file_source)
        return false;
    if (source->kind->folder_of)
        return path_is_within(place->path, source->path);
    uint64_t origin;
    SCOPED char *folder = path_parent(kind == &file_source ? place->path : source->path);
    if (source->kind == &file_source)
        return strcmp(folder, place->path) == 0 && source->kind->find(source, place->name, &origin);
    return source->kind == &folder_source && strcmp(folder, source->path) == 0;
}

const Level *level_of_place(const Disk *disk, const ResourcePlace *place)
{
    const SourceKind *kind = kind_of_place(disk, place);
    for (size_t i = 0; kind && i < disk->layers->count; i++)
        if (holds(&disk->layers->levels[i], kind, place))
            return &disk->layers->levels[i];
    return NULL;
}

/* Whether a SOURCE is a game, and so may have parts elsewhere, as a mod may not. */
static bool has_archive(const Layers *layers, size_t group)
{
    for (size_t i = 0; i < layers->count; i++) {
        const Level *level = &layers->levels[i];
        if (level->group == group && !level->layer.companion && !level->layer.kind->is_loose)
            return true;
    }
    return false;
}

static bool is_open_to_history(const Disk *disk, const Level *level)
{
    const Layer *layer = &level->layer;
    if (disk->edits)
        return layer->path == disk->edits;
    /* The history is that of the last SOURCE, and may finish there what -o repack began. */
    if (level->group + 1 < disk->source_count)
        return !layer->guarded || disk->options->repack;
    return layer->companion || path_is_within(layer->path, disk->anchor) ||
           has_archive(disk->layers, level->group);
}

/* Beside a SOURCE, a save makes only what the game has said may be made there. */
static bool could_take(const Level *level, Name name)
{
    const Layer *layer = &level->layer;
    uint64_t origin;
    return !layer->companion || (layer->takes && layer->takes(name)) ||
           layer->kind->find(level->source, name, &origin);
}

static bool is_within_sources(const Disk *disk, const char *path)
{
    bool is_within = false;
    for (size_t i = 0; i < disk->source_count; i++)
        is_within |= path_is_within(path, disk->sources[i]);
    return is_within;
}

static Answer find_in_game(Disk *disk, const char *game, Name folder, Error *error)
{
    SCOPED Layers *layers = layers_of_source(disk, game, error);
    if (!layers)
        return error_answer(error);
    for (size_t i = 0; i < layers->count && has_archive(layers, 0); i++)
        if (layers->levels[i].layer.path == folder && !layers->levels[i].layer.companion)
            return FOUND;
    return ABSENT;
}

/* FOUND for a folder of loose files that a game reads, such as its override. */
static Answer find_games_folder(Disk *disk, Name folder, Error *error)
{
    if (folder == disk->known_games_folder)
        return FOUND;
    SCOPED char *parent = path_parent(folder);
    Answer answer = find_in_game(disk, folder, folder, error);
    if (answer != FOUND && answer != UNREADABLE)
        answer = find_in_game(disk, parent, folder, error);
    if (answer == FOUND)
        disk->known_games_folder = folder;
    return answer;
}

/* A mod's history has the changes that went into the game below it, and `undo MOD` names no game.
 */
static Answer find_without_mount(Disk *disk, const ResourcePlace *place, Error *error)
{
    const SourceKind *kind = kind_of_place(disk, place);
    if (!kind || disk->edits)
        return kind == &folder_source && place->path == disk->edits ? FOUND : ABSENT;
    bool is_resource = disk->rules->is_resource(place->name);
    if (is_within_sources(disk, place->path))
        return is_resource || !kind->is_loose ? FOUND : ABSENT;
    if (!is_resource || kind == &file_source)
        return ABSENT;
    return kind == &folder_source ? find_games_folder(disk, place->path, error) : FOUND;
}

bool trust_place(Disk *disk, const ResourcePlace *place, Error *error)
{
    const Level *level = level_of_place(disk, place);
    if (level && is_open_to_history(disk, level) && could_take(level, place->name))
        return true;
    Answer answer = disk->is_history_alone ? find_without_mount(disk, place, error) : ABSENT;
    if (answer == FOUND || answer == UNREADABLE)
        return answer == FOUND;
    return FAIL(error, EPERM, "%s lies in %s, which this command may not write%s", place->name,
                place->path,
                level && level->layer.guarded && !disk->edits ? " without -o repack" : "");
}

bool trust_link(const Source *source, const ResourcePlace *place, Error *error)
{
    const Disk *disk = source->store->disk;
    Name target = source->kind == &folder_source ? loose_target(source, place->name) : NULL;
    const Level *level = level_of_place(disk, place);
    if (!target || path_is_within(target, level ? level->layer.path : place->path))
        return true;
    if (disk->edits && is_within_sources(disk, target))
        return FAIL(error, EPERM, "%s in %s is a symlink into the game, which edits= never touches",
                    place->name, place->path);
    return loose_resource_in(path_base(target)) == place->name ||
           FAIL(error, EPERM,
                "%s in %s is a symlink to %s, and a history follows none to a file of another name",
                place->name, place->path, target);
}

/* Whether a source depends on the file, or on the folder that has it. */
static bool watches(const Source *source, const char *path)
{
    SCOPED char *folder = path_parent(path);
    for (size_t i = 0; i < source->watch_count; i++) {
        const Watch *watch = &source->watches[i];
        if (strcmp(watch->path, watch->facts.is_folder ? folder : path) == 0)
            return true;
    }
    return false;
}

typedef struct {
    const Disk *disk;
    const char *history;
} Recovering;

/* An intent's step needs a file of ours beside its target, which a stranger can put only where the
 * mod was unpacked. */
static bool may_finish(void *context, const char *path)
{
    const Recovering *recovering = context;
    const Disk *disk = recovering->disk;
    if (path_is_within(path, recovering->history) || path_is_within(path, disk->history) ||
        path_is_within(path, disk->anchor))
        return true;
    if (disk->edits && is_within_sources(disk, path))
        return false;
    for (size_t i = 0; i < disk->layers->count; i++) {
        const Level *level = &disk->layers->levels[i];
        bool shows_it = !level->layer.companion || !layer_is_folder(&level->layer) ||
                        level->source->shows(loose_resource_in(path_base(path)));
        if (is_open_to_history(disk, level) && shows_it && watches(level->source, path))
            return true;
    }
    SCOPED char *home = path_parent(disk->history);
    return disk->is_history_alone && !disk->edits && !path_is_within(path, home);
}

bool trust_recover(Disk *disk, const char *history, Error *error)
{
    SCOPED char *intent = path_join(history, "intent");
    return transaction_recover_within(intent, may_finish, &(Recovering){disk, history}, error);
}
