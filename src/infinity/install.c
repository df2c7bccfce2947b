#include "install.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/limits.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS "\\/:"
#define USUAL_LANGUAGE "en_US"

typedef enum { IN_GAME, IN_LANGUAGE, IN_USER, PLACE_COUNT } Place;

/* Above the game's `override`, lowest first. Only an Enhanced Edition has the other two places. */
static const struct {
    Place place;
    const char *name;
} loose_folders[] = {
    {IN_LANGUAGE, "override"}, {IN_GAME, "scripts"},    {IN_GAME, "sounds"},
    {IN_LANGUAGE, "sounds"},   {IN_GAME, "portraits"},  {IN_GAME, "characters"},
    {IN_USER, "override"},     {IN_USER, "scripts"},    {IN_USER, "sounds"},
    {IN_USER, "portraits"},    {IN_USER, "characters"},
};

static const char *const game_inis[] = {"baldur.ini", "icewind.ini", "icewind2.ini", "torment.ini"};
/* The cache comes last: the game empties it, and a repack there would be lost. */
static const char *const disc_folders[] = {"CD1", "CD2", "CD3",   "CD4",  "CD5",
                                           "CD6", "CD7", "CDALL", "cache"};

char *install_find_key(const char *folder)
{
    SCOPED char *path = folder_find(folder, "chitin.key");
    if (!path)
        path = folder_find(folder, "mod.key");
    return path && file_facts(path).is_file ? hold(path) : NULL;
}

/* The text of a settings file in a folder that may be NULL; NULL if it cannot be had. */
static char *read_settings(const char *folder, const char *name)
{
    Error ignored;
    SCOPED char *path = folder ? folder_find(folder, name) : NULL;
    SCOPED Blob *content = path ? file_head(path, LIMIT_INI) : NULL;
    return content ? text_decode(bytes_of(content), &ignored) : NULL;
}

/* The next quoted string after a mark in a Lua file, or NULL. */
static char *lua_string_after(const char *folder, const char *name, const char *mark)
{
    SCOPED char *text = read_settings(folder, name);
    const char *found = text ? strstr(text, mark) : NULL;
    const char *open = found ? strpbrk(found + strlen(mark), "'\"") : NULL;
    const char *close = open ? strchr(open + 1, *open) : NULL;
    return close ? text_copy((Bytes){(const uint8_t *)open + 1, (size_t)(close - open - 1)}) : NULL;
}

/* Where an Enhanced Edition keeps what belongs to the player, or NULL. */
static char *find_user_folder(const char *game)
{
    static const char *const parents[] = {".local/share", "Documents"};
    SCOPED char *title = lua_string_after(game, "engine.lua", "engine_name");
    const char *home = getenv("HOME");
    for (size_t i = 0; title && home && i < COUNT_OF(parents); i++) {
        SCOPED char *parent = path_join(home, parents[i]);
        char *folder = folder_find(parent, title);
        if (folder)
            return folder;
    }
    return NULL;
}

static char *find_language_folder(const char *game, const char *user)
{
    SCOPED char *languages = folder_find(game, "lang");
    if (!languages)
        return NULL;
    SCOPED char *chosen = lua_string_after(user, "baldur.lua", "'Language','Text'");
    char *folder = chosen ? folder_find(languages, chosen) : NULL;
    return folder ? folder : folder_find(languages, USUAL_LANGUAGE);
}

bool install_add_loose_folders(Store *store, const char *folder, Error *error)
{
    SCOPED char *found = folder_find(folder, "override");
    SCOPED char *override = found ? hold(found) : path_join(folder, "override");
    Layer lowest = {.kind = &folder_source, .path = override, .takes = any_name};
    if (!store_add(store, lowest, error))
        return false;
    SCOPED char *user = find_user_folder(folder);
    SCOPED char *language = find_language_folder(folder, user);
    const char *places[PLACE_COUNT] = {folder, language, user};
    for (size_t i = 0; i < COUNT_OF(loose_folders); i++) {
        const char *place = places[loose_folders[i].place];
        SCOPED char *path = place ? folder_find(place, loose_folders[i].name) : NULL;
        if (path && file_facts(path).is_folder &&
            !store_add(store, (Layer){.kind = &folder_source, .path = path}, error))
            return false;
    }
    return true;
}

/* Archives */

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
static const Map *entries_of(Locator *locator, const char *folder)
{
    Map *entries = map_get(locator->folders, hash_text(0, folder));
    if (entries)
        return entries;
    source_watch(locator->source, folder);
    entries = object_adopt(locator, map_new());
    const Strings *names = object_adopt(locator, folder_names(folder));
    for (size_t i = names->count; i--;)
        map_put(entries, caseless_key(names->items[i]), names->items[i]);
    map_put(locator->folders, hash_text(0, folder), entries);
    return entries;
}

static char *descend(Locator *locator, const char *folder, const char *path)
{
    path += strspn(path, SEPARATORS);
    if (!*path)
        return text_format("%s", folder);
    size_t length = strcspn(path, SEPARATORS);
    SCOPED char *wanted = text_copy((Bytes){(const uint8_t *)path, length});
    if (strcmp(wanted, ".") == 0)
        return descend(locator, folder, path + length);
    const char *name = map_get(entries_of(locator, folder), caseless_key(wanted));
    SCOPED char *next = name ? path_join(folder, name) : NULL;
    return next ? descend(locator, next, path + length) : NULL;
}

static bool add_base(Locator *locator, const char *relative)
{
    const char *folder = object_adopt(locator, descend(locator, locator->game, relative));
    for (size_t i = 0; folder && i < locator->base_count; i++)
        if (strcmp(locator->bases[i], folder) == 0)
            return true;
    if (folder)
        APPEND(locator, locator->bases, locator->base_count) = folder;
    return folder;
}

/* Lines such as CD2:=C:\Games\BG2\CD2\ have the paths of another machine. The longest end of each
 * that exists in the game's folder is taken. */
static void add_aliases(Locator *locator, const char *ini_name)
{
    SCOPED char *text = read_settings(locator->game, ini_name);
    for (char *rest = text, *line; (line = text_split(&rest, '\n'));) {
        char *mark = strstr(line, ":=");
        for (char *list = mark ? mark + 2 : NULL, *path; (path = text_split(&list, ';'));)
            for (path = text_trim(path); *path && !add_base(locator, path);) {
                path += strspn(path, SEPARATORS);
                path += strcspn(path, SEPARATORS);
            }
    }
}

Locator *locator_new(Source *source)
{
    Locator *locator = NEW(Locator);
    locator->source = source;
    locator->game = object_adopt(locator, path_parent(source->path));
    locator->folders = object_adopt(locator, map_new());
    SCOPED char *user = find_user_folder(locator->game);
    SCOPED char *language = find_language_folder(locator->game, user);
    if (language)
        APPEND(locator, locator->bases, locator->base_count) =
            object_adopt(locator, hold(language));
    add_base(locator, "");
    add_base(locator, "data");
    for (size_t i = 0; i < COUNT_OF(game_inis); i++)
        add_aliases(locator, game_inis[i]);
    for (size_t i = 0; i < COUNT_OF(disc_folders); i++)
        add_base(locator, disc_folders[i]);
    return locator;
}

char *locator_find(Locator *locator, Bytes stored_path)
{
    SCOPED char *plain = text_copy(stored_path);
    const char *dot = strrchr(plain, '.');
    int stem_length = (int)(dot ? (size_t)(dot - plain) : strlen(plain));
    SCOPED char *compressed = text_format("%.*s.cbf", stem_length, plain);
    const char *spellings[] = {plain, compressed};
    for (size_t i = 0; i < locator->base_count; i++) {
        for (size_t j = 0; j < COUNT_OF(spellings); j++) {
            SCOPED char *path = descend(locator, locator->bases[i], spellings[j]);
            if (path && file_facts(path).is_file)
                return hold(path);
        }
    }
    return NULL;
}
