/* Which files a SOURCE stands for, and in what order. */
#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>

/* Lowest first. Any other AGG lies below them all. */
static const char *const game_archives[] = {"HEROES2.AGG", "HEROES2X.AGG", "IRONFIST.AGG"};

bool heroes2_is_resource(Name name)
{
    return resource_type(heroes2_types, name) &&
           (!has_extension(name, "XML") || heroes2_is_creatures_file(name));
}

bool heroes2_is_creatures_file(Name name)
{
    return strcasecmp(name, CREATURES_FILE) == 0;
}

/* Ironfist reads creatures.xml only as a loose file. */
static bool belongs_in_archive(Name name)
{
    return !heroes2_is_creatures_file(name);
}

static bool is_companion(Name name)
{
    return strcasecmp(name, PALETTE_FILE) == 0 || heroes2_is_creatures_file(name);
}

static Claim claim_by_name(const char *path)
{
    if (has_extension(path, "AGG"))
        return CLAIM_ARCHIVE;
    if (has_extension(path, "ICN") ||
        (has_extension(path, "BIN") && file_facts(path).size == FRM_SIZE))
        return CLAIM_LOOSE_FILES;
    return has_extension(path, "82M") || is_companion(path_base(path)) ? CLAIM_MAYBE : CLAIM_NONE;
}

static Claim claim_folder(const char *folder)
{
    return claim_on_files(folder, claim_by_name);
}

/* DATA in a game's folder, if that holds the archives; else NULL. */
static char *data_folder(const char *folder)
{
    SCOPED char *found = folder_find(folder, "DATA");
    Error error;
    SCOPED char *data = found ? path_resolve(found, &error) : NULL;
    return data && claim_folder(data) >= MAX(claim_folder(folder), CLAIM_LOOSE_FILES) ? hold(data)
                                                                                      : NULL;
}

Claim heroes2_claim(const char *path)
{
    if (!file_facts(path).is_folder) {
        Claim claim = claim_by_name(path);
        /* Any program may have a .bin in its folder, but one that is named alone is a damaged FRM.
         */
        if (claim == CLAIM_NONE && has_extension(path, "BIN"))
            return CLAIM_MAYBE;
        return claim == CLAIM_NONE && agg_file_is_sound(path) ? CLAIM_ARCHIVE : claim;
    }
    SCOPED char *data = data_folder(path);
    return claim_folder(data ? data : path);
}

static size_t rank_of(const char *archive)
{
    for (size_t i = 0; i < COUNT_OF(game_archives); i++)
        if (strcasecmp(archive, game_archives[i]) == 0)
            return i + 1;
    return 0;
}

/* Adds a folder's AGGs, all but `except`. One that is damaged hides nothing else. */
static void add_archives(Store *store, const char *folder, Layer layer, const char *except)
{
    SCOPED Strings *names = folder_names(folder);
    Error error;
    for (size_t rank = 0; rank <= COUNT_OF(game_archives); rank++) {
        for (size_t i = 0; i < names->count; i++) {
            const char *name = names->items[i];
            if (*name == '.' || !has_extension(name, "AGG") || rank_of(name) != rank ||
                (except && strcmp(name, except) == 0))
                continue;
            SCOPED char *path = path_join(folder, name);
            layer.path = path;
            if (!store_add(store, layer, &error) && !layer.companion)
                log_once(LOG_DAMAGE, "%s", error.text);
        }
    }
}

/* KB.PAL and creatures.xml beside a source. Not finding them is no failure. */
static void add_companions(Store *store, const char *path, bool takes_creatures_file)
{
    SCOPED char *folder = path_parent(path);
    Error ignored;
    add_archives(store, folder, (Layer){&agg_source, .shows = is_companion, .companion = true},
                 path_base(path));
    store_add(store,
              (Layer){&folder_source, folder, is_companion,
                      takes_creatures_file ? heroes2_is_creatures_file : NULL, .companion = true},
              &ignored);
}

static bool stack_file(Store *store, const char *path, Error *error)
{
    SCOPED char *real = path_resolve(path, error);
    if (!real)
        return false;
    if (strcmp(real, path) != 0)
        add_companions(store, real, false);
    add_companions(store, path, true);
    if (heroes2_is_resource(name_of_resource(bytes_of_text(path_base(path)))))
        return store_add(store, (Layer){&file_source, .path = path}, error);
    return store_add(store, (Layer){&agg_source, path, .takes = belongs_in_archive}, error);
}

bool heroes2_stack(Store *store, const char *path, Error *error)
{
    if (!file_facts(path).is_folder)
        return stack_file(store, path, error);
    SCOPED char *data = data_folder(path);
    const char *folder = data ? data : path;
    add_companions(store, folder, false);
    /* The game never loads a loose file in place of an archived one, so they lie below. */
    if (!store_add(store, (Layer){&folder_source, folder, .takes = any_name}, error))
        return false;
    add_archives(store, folder, (Layer){&agg_source, .takes = belongs_in_archive}, NULL);
    return true;
}
