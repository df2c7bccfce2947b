/* A last SOURCE that an import has to make, or that is still too empty to tell its game. */
#include "cli.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"
#include "creaturefs/import/import.h"
#include "creaturefs/import/maker.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct NewSource {
    const char **made; /* files, links and folders, in the order of their making */
    size_t count;
    const char *path;  /* where it was made; NULL if nothing had to be */
    uint64_t stamp;    /* of an archive while it is empty */
    const char *title; /* what the user called it; NULL for a stand-in */
};

static bool has_taken_anything(const NewSource *source)
{
    if (source->stamp)
        return file_guess(source->path).stamp != source->stamp;
    Error unknown;
    SCOPED Strings *names = folder_names(source->path, &unknown);
    return !names || names->count;
}

static void destroy(void *object)
{
    NewSource *source = object;
    if (source->title && source->path && has_taken_anything(source)) {
        log_line(LOG_NOTICE, "made %s", source->title);
        return;
    }
    while (source->count)
        (void)remove(source->made[--source->count]);
}

static NewSource *source_new(void)
{
    NewSource *source = NEW(NewSource);
    object_on_destroy(source, destroy);
    return source;
}

static void note_made(NewSource *source, const char *path)
{
    APPEND(source, source->made, source->count) = name_of(path);
}

/* Making it */

static bool is_archive_of(const Game *game, const char *path)
{
    return game->maker && game->maker->archive_extension &&
           has_extension(path, game->maker->archive_extension);
}

static bool make_folders(NewSource *source, const char *path, Error *error)
{
    if (access(path, F_OK) == 0)
        return true;
    SCOPED char *parent = path_parent(path);
    if (!make_folders(source, parent, error) || !folder_make(path, error))
        return false;
    note_made(source, path);
    return true;
}

static bool make_at(NewSource *source, const Game *game, const char *path, Error *error)
{
    bool is_archive = is_archive_of(game, path);
    SCOPED char *parent = path_parent(path);
    if (!make_folders(source, is_archive ? parent : path, error))
        return false;
    if (is_archive) {
        SCOPED Blob *empty = game->maker->empty_archive();
        if (!file_create(path, bytes_of(empty), true, error))
            return false;
        note_made(source, path);
        source->stamp = file_guess(path).stamp;
    }
    source->path = name_of(path);
    return true;
}

static bool make_temporary_folder(NewSource *source, Error *error)
{
    const char *temporary = getenv("TMPDIR");
    SCOPED char *folder =
        path_join(temporary && *temporary == '/' ? temporary : "/tmp", "creaturefs-XXXXXX");
    if (!mkdtemp(folder))
        return FAIL_ERRNO(error, "%s", folder);
    note_made(source, folder);
    source->path = name_of(folder);
    return true;
}

/* A dry run makes it in a temporary folder instead, among links to what would lie beside it. */
static bool make_stand_in(NewSource *source, const Game *game, const char *path, Error *error)
{
    if (!make_temporary_folder(source, error))
        return false;
    const char *folder = source->path;
    SCOPED char *parent = path_parent(path);
    SCOPED Strings *names = folder_names(parent, error);
    for (size_t i = 0; names && i < names->count; i++) {
        SCOPED char *target = path_join(parent, names->items[i]);
        SCOPED char *link = path_join(folder, names->items[i]);
        if (!game->rules.is_resource(name_of_resource(bytes_of_text(names->items[i]))) &&
            !is_archive_of(game, target))
            continue;
        if (symlink(target, link) != 0)
            return FAIL_ERRNO(error, "%s", link);
        note_made(source, link);
    }
    SCOPED char *inside = path_join(folder, path_base(path));
    return names && make_at(source, game, inside, error);
}

/* Telling its game */

static bool count_fitting(const Game *game, const char *folder, size_t *count, Strings *faults,
                          Error *error)
{
    SCOPED NewSource *empty = source_new();
    if (!make_temporary_folder(empty, error))
        return false;
    StoreOptions options = {&empty->path, 1, .is_rehearsal = true};
    Game unheard = *game;
    unheard.start = NULL; /* It would warn that the folder is empty. */
    SCOPED Tree *tree = tree_open(&unheard, &options, error);
    return tree && import_count_fitting(tree, folder, count, faults, error);
}

static const Game *game_of_folder(const char *folder, const char *source, Error *error)
{
    const Game *best = NULL;
    size_t most = 0;
    SCOPED Strings *faults = NEW(Strings);
    for (const KnownGame *known = known_games; known->game; known++) {
        size_t count = 0;
        if (!count_fitting(known->game, folder, &count, faults, error))
            return NULL;
        if (count > most) {
            most = count;
            best = known->game;
        }
    }
    if (best)
        return best;
    for (size_t i = 0; i < faults->count; i++)
        log_line(LOG_REFUSED, "%s", faults->items[i]);
    return FAIL_NULL(error, ENOENT, "%s is no game, and nothing in %s tells which one to make",
                     source, folder);
}

static const Game *choose_game(const StoreOptions *options, const char *folder, Error *error)
{
    const char *last = options->sources[options->source_count - 1];
    if (options->source_count > 1)
        return game_of_sources(
            &(StoreOptions){options->sources, .source_count = options->source_count - 1}, error);
    for (const KnownGame *known = known_games; known->game; known++)
        if (is_archive_of(known->game, last))
            return known->game;
    return game_of_folder(folder, last, error);
}

static bool is_blank_folder(const char *path)
{
    Error unknown;
    SCOPED Strings *names = file_guess(path).is_folder ? folder_names(path, &unknown) : NULL;
    for (size_t i = 0; names && i < names->count; i++)
        if (*names->items[i] != '.')
            return false;
    return names != NULL;
}

NewSource *new_source_if_needed(Arguments *arguments, const char *folder, Error *error)
{
    SCOPED NewSource *source = source_new();
    const char **last = &arguments->words[arguments->word_count - 1];
    bool is_absent = access(*last, F_OK) != 0 && errno == ENOENT;
    if (arguments->store.edits || !(is_absent || is_blank_folder(*last)))
        return hold(source);
    arguments->game = choose_game(&arguments->store, folder, error);
    if (!arguments->game || !is_absent)
        return arguments->game ? hold(source) : NULL;
    SCOPED char *path = path_resolve(*last, error);
    source->title = arguments->dry_run ? NULL : *last;
    if (!path ||
        !(arguments->dry_run ? make_stand_in : make_at)(source, arguments->game, path, error))
        return NULL;
    *last = source->path;
    return hold(source);
}
