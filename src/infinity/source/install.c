#include "install.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_LANGUAGE "en_US"

typedef enum { IN_GAME, IN_LANGUAGE, IN_USER, PLACE_COUNT } InstallPlace;

/* Above the game's `override`, lowest first. Only an Enhanced Edition has the other two places. */
static const struct {
    InstallPlace place;
    const char *name;
} loose_folders[] = {
    {IN_LANGUAGE, "override"}, {IN_GAME, "scripts"},    {IN_GAME, "sounds"},
    {IN_LANGUAGE, "sounds"},   {IN_GAME, "portraits"},  {IN_GAME, "characters"},
    {IN_USER, "override"},     {IN_USER, "scripts"},    {IN_USER, "sounds"},
    {IN_USER, "portraits"},    {IN_USER, "characters"},
};

char *install_find_key(const char *folder)
{
    SCOPED char *path = folder_find(folder, "chitin.key");
    if (!path)
        path = folder_find(folder, "mod.key");
    return path && file_facts(path).is_file ? hold(path) : NULL;
}

char *install_read_settings(const char *folder, const char *name)
{
    Error ignored;
    SCOPED char *path = folder ? folder_find(folder, name) : NULL;
    SCOPED Blob *content = path ? file_head(path, LIMIT_INI) : NULL;
    return content ? text_decode(bytes_of(content), &ignored) : NULL;
}

/* The next quoted string after a mark in a Lua file, or NULL. */
static char *lua_string_after(const char *folder, const char *name, const char *mark)
{
    SCOPED char *text = install_read_settings(folder, name);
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

char *install_language_folder(const char *game)
{
    SCOPED char *user = find_user_folder(game);
    return find_language_folder(game, user);
}
