/* Which files a SOURCE stands for, and in what order. */
#include "internal.h"

#include "heroes2/making/forecasts.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

/* Lowest first. Any other AGG lies below them all. */
static const char *const game_archives[] = {"HEROES2.AGG", "HEROES2X.AGG", "IRONFIST.AGG"};

bool heroes2_is_resource(Name name)
{
    return resource_type(heroes2_types, name) &&
           (!has_extension(name, "XML") || heroes2_is_creatures_file(name));
}

/* Ironfist reads creatures.xml only as a loose file. */
static bool belongs_in_archive(Name name)
{
    return !heroes2_is_creatures_file(name);
}

static bool is_companion(Name name)
{
    return strcasecmp(name, PALETTE_FILE) == 0 || strcasecmp(name, PALETTE_PICTURE) == 0 ||
           heroes2_is_creatures_file(name);
}

static Claim claim_file(const char *path, uint64_t size)
{
    if (has_extension(path, "AGG"))
        return CLAIM_ARCHIVE;
    if (has_extension(path, "ICN") || (has_extension(path, "BIN") && size == FRM_SIZE))
        return CLAIM_LOOSE_FILES;
    return has_extension(path, "82M") || is_companion(path_base(path)) ? CLAIM_MAYBE : CLAIM_NONE;
}

/* The strongest claim of a folder's files, which fails rather than miss one. */
static bool weigh_folder(const char *folder, Claim *strongest, Error *error)
{
    *strongest = CLAIM_NONE;
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return !is_unreadable(error);
    for (size_t i = 0; i < names->count; i++) {
        SCOPED char *path = path_join(folder, names->items[i]);
        FileFacts facts = {0};
        if (has_extension(path, "BIN") && !file_examine(path, &facts, error))
            return false;
        if (names->items[i][0] != '.')
            *strongest = MAX(*strongest, claim_file(path, facts.size));
    }
    return true;
}

/* The folder that holds the game's files: DATA inside the one given, or else that one itself. */
static char *data_folder(const char *folder, Error *error)
{
    SCOPED char *found = folder_find(folder, "DATA", error);
    SCOPED char *data = NULL;
    if (found)
        data = path_resolve(found, error);
    if (!data)
        return is_unreadable(error) ? NULL : text_format("%s", folder);
    Claim inner, outer;
    if (!weigh_folder(data, &inner, error) || !weigh_folder(folder, &outer, error))
        return NULL;
    return text_format("%s", inner >= MAX(outer, CLAIM_LOOSE_FILES) ? data : folder);
}

Claim heroes2_claim(const char *path)
{
    FileFacts facts = file_guess(path);
    if (!facts.is_folder) {
        Claim claim = claim_file(path, facts.size);
        /* Any program may have a .bin in its folder, but one that is named alone is a damaged FRM.
         */
        if (claim == CLAIM_NONE && has_extension(path, "BIN"))
            return CLAIM_MAYBE;
        return claim == CLAIM_NONE && agg_file_is_sound(path) ? CLAIM_ARCHIVE : claim;
    }
    Error unreadable;
    Claim claim;
    SCOPED char *data = data_folder(path, &unreadable);
    return data && weigh_folder(data, &claim, &unreadable) ? claim : CLAIM_NONE;
}

static size_t rank_of(const char *archive)
{
    for (size_t i = 0; i < COUNT_OF(game_archives); i++)
        if (strcasecmp(archive, game_archives[i]) == 0)
            return i + 1;
    return 0;
}

static unsigned marks_of(const char *archive)
{
    return strcasecmp(archive, game_archives[0]) == 0 ? MARK_BASE_GAME : 0;
}

/* A layer that is damaged hides nothing else. A companion's damage is not even this game's. */
static bool add_if_sound(Store *store, Layer layer, Error *error)
{
    if (store_add(store, layer, error))
        return true;
    if (is_unreadable(error))
        return false;
    if (!layer.companion)
        log_failure(error);
    return true;
}

/* Adds a folder's AGGs, all but `except`. */
static bool add_archives(Store *store, const char *folder, Layer layer, const char *except,
                         Error *error)
{
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return !is_unreadable(error);
    for (size_t rank = 0; rank <= COUNT_OF(game_archives); rank++) {
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i];
            if (*name == '.' || !has_extension(name, "AGG") || rank_of(name) != rank ||
                (except && strcmp(name, except) == 0))
                continue;
            SCOPED char *path = path_join(folder, name);
            layer.path = path;
            layer.marks = layer.companion ? 0 : marks_of(name);
            if (!add_if_sound(store, layer, error))
                return false;
        }
    }
    return true;
}

/* A palette and creatures.xml beside a source. Not finding them is no failure. */
static bool add_companions(Store *store, const char *path, bool takes_creatures_file, Error *error)
{
    SCOPED char *folder = path_parent(path);
    Layer archived = {&agg_source, .shows = is_companion, .companion = true};
    Layer loose = {&folder_source, folder, is_companion,
                   takes_creatures_file ? heroes2_is_creatures_file : NULL, .companion = true};
    return add_archives(store, folder, archived, path_base(path), error) &&
           add_if_sound(store, loose, error);
}

static bool add_file(Store *store, const char *path, Error *error)
{
    SCOPED char *real = path_resolve(path, error);
    if (!real)
        return false;
    if (strcmp(real, path) != 0 && !add_companions(store, real, false, error))
        return false;
    if (!add_companions(store, path, true, error))
        return false;
    if (heroes2_is_resource(name_of_resource(bytes_of_text(path_base(path)))))
        return store_add(store, (Layer){&file_source, .path = path}, error);
    return store_add(
        store,
        (Layer){&agg_source, path, .takes = belongs_in_archive, .marks = marks_of(path_base(path))},
        error);
}

bool heroes2_add_layers(Store *store, const char *path, Error *error)
{
    FileFacts facts;
    if (!file_examine(path, &facts, error))
        return false;
    if (!facts.is_folder)
        return add_file(store, path, error);
    SCOPED char *folder = data_folder(path, error);
    /* The game never loads a loose file in place of an archived one, so they lie below. */
    return folder && add_companions(store, folder, false, error) &&
           store_add(store, (Layer){&folder_source, folder, .takes = any_name}, error) &&
           add_archives(store, folder, (Layer){&agg_source, .takes = belongs_in_archive}, NULL,
                        error);
}
