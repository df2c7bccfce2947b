#include "locator.h"
#include "install.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <string.h>

#define SEPARATORS "\\/:"

static const char *const game_inis[] = {"baldur.ini", "icewind.ini", "icewind2.ini", "torment.ini"};
static const char *const usual_folders[] = {"", "data"};
/* The cache comes last: the game empties it, and a repack there would be lost. */
static const char *const disc_folders[] = {"CD1", "CD2", "CD3",   "CD4",  "CD5",
                                           "CD6", "CD7", "CDALL", "cache"};

struct Locator {
    Source *source;
    const char *game;
    const char **bases; /* the folders that a KEY's paths may start from, in order */
    size_t base_count;
    Map *folders; /* by the hash of a path, a Map of its entries by the hash of their lower case */
};

static uint64_t caseless_key(const char *name)
{
    SCOPED char *lower = text_lower(name);
    return hash_text(0, lower);
}

/* Each folder is read once, however many archives are looked for in it. */
static const Map *entries_of(Locator *locator, const char *folder, Error *error)
{
    Map *entries = map_get(locator->folders, hash_text(0, folder));
    if (entries)
        return entries;
    if (!source_watch(locator->source, folder, NULL, error))
        return NULL;
    const Strings *names = object_adopt(locator, folder_names(folder, error));
    if (!names && is_unreadable(error))
        return NULL;
    entries = object_adopt(locator, map_new());
    for (size_t i = names ? names->count : 0; i--;)
        map_put(entries, caseless_key(names->items[i]), names->items[i]);
    map_put(locator->folders, hash_text(0, folder), entries);
    return entries;
}

static char *descend(Locator *locator, const char *folder, const char *path, Error *error)
{
    path += strspn(path, SEPARATORS);
    if (!*path)
        return text_format("%s", folder);
    size_t length = strcspn(path, SEPARATORS);
    SCOPED char *wanted = text_copy((Bytes){(const uint8_t *)path, length});
    if (strcmp(wanted, ".") == 0)
        return descend(locator, folder, path + length, error);
    const Map *entries = entries_of(locator, folder, error);
    if (!entries)
        return NULL;
    const char *name = map_get(entries, caseless_key(wanted));
    if (!name)
        return FAIL_NULL(error, ENOENT, "%s: it has no %s", folder, wanted);
    SCOPED char *next = path_join(folder, name);
    return descend(locator, next, path + length, error);
}

static Answer add_base(Locator *locator, const char *relative, Error *error)
{
    const char *folder = object_adopt(locator, descend(locator, locator->game, relative, error));
    if (!folder)
        return error_answer(error);
    for (size_t i = 0; i < locator->base_count; i++)
        if (strcmp(locator->bases[i], folder) == 0)
            return FOUND;
    APPEND(locator, locator->bases, locator->base_count) = folder;
    return FOUND;
}

static bool add_bases(Locator *locator, const char *const *folders, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++)
        if (add_base(locator, folders[i], error) == UNREADABLE)
            return false;
    return true;
}

/* The path is that of another machine, so its longest end that exists in the game's folder is
 * taken. */
static bool add_alias(Locator *locator, const char *path, Error *error)
{
    while (*path) {
        Answer answer = add_base(locator, path, error);
        if (answer == FOUND || answer == UNREADABLE)
            return answer == FOUND;
        path += strspn(path, SEPARATORS);
        path += strcspn(path, SEPARATORS);
    }
    return true;
}

/* A classic game's INI says where its discs are, in lines such as CD2:=C:\BG2\CD2\;D:\CD2\ */
static bool add_aliases(Locator *locator, const char *ini_name, Error *error)
{
    SCOPED char *text = install_read_settings(locator->game, ini_name, error);
    if (!text)
        return !is_unreadable(error);
    for (char *lines = text; lines;) {
        char *mark = strstr(text_split(&lines, '\n'), ":=");
        if (!mark)
            continue;
        for (char *paths = mark + 2; paths;)
            if (!add_alias(locator, text_trim(text_split(&paths, ';')), error))
                return false;
    }
    return true;
}

Locator *locator_new(Source *source, Error *error)
{
    SCOPED Locator *locator = NEW(Locator);
    locator->source = source;
    locator->game = object_adopt(locator, path_parent(source->path));
    locator->folders = object_adopt(locator, map_new());
    const char *language = object_adopt(locator, install_language_folder(locator->game, error));
    if (language)
        APPEND(locator, locator->bases, locator->base_count) = language;
    else if (is_unreadable(error))
        return NULL;
    if (!add_bases(locator, usual_folders, COUNT_OF(usual_folders), error))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(game_inis); i++)
        if (!add_aliases(locator, game_inis[i], error))
            return NULL;
    if (!add_bases(locator, disc_folders, COUNT_OF(disc_folders), error))
        return NULL;
    return hold(locator);
}

static char *find_file(Locator *locator, const char *base, const char *relative, Error *error)
{
    SCOPED char *path = descend(locator, base, relative, error);
    return path && install_check_is_file(path, error) ? hold(path) : NULL;
}

char *locator_find(Locator *locator, Bytes stored_path, Error *error)
{
    SCOPED char *plain = text_copy(stored_path);
    const char *dot = strrchr(plain, '.');
    int stem_length = (int)(dot ? (size_t)(dot - plain) : strlen(plain));
    SCOPED char *compressed = text_format("%.*s.cbf", stem_length, plain);
    const char *spellings[] = {plain, compressed};
    for (size_t i = 0; i < locator->base_count; i++) {
        for (size_t j = 0; j < COUNT_OF(spellings); j++) {
            char *path = find_file(locator, locator->bases[i], spellings[j], error);
            if (path || is_unreadable(error))
                return path;
        }
    }
    return FAIL_NULL(error, ENOENT, "the archive %s is missing", plain);
}

char *locator_find_cached(Locator *locator, Bytes stored_path, Error *error)
{
    SCOPED char *path = text_format("cache/%.*s", (int)stored_path.size, stored_path.data);
    return find_file(locator, locator->game, path, error);
}
