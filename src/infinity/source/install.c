#include "install.h"
#include "talk_source.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/path.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>
#include <string.h>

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

bool install_check_is_file(const char *path, Error *error)
{
    FileFacts facts;
    return file_examine(path, &facts, error) &&
           (facts.is_file || FAIL(error, ENOENT, "%s: not a file", path));
}

char *install_find_key(const char *folder, Error *error)
{
    SCOPED char *path = folder_find(folder, "chitin.key", error);
    if (!path && !is_unreadable(error))
        path = folder_find(folder, "mod.key", error);
    return path && install_check_is_file(path, error) ? hold(path) : NULL;
}

char *install_find_folder(const char *parent, const char *name, Error *error)
{
    SCOPED char *path = folder_find(parent, name, error);
    FileFacts facts;
    if (!path || !file_examine(path, &facts, error))
        return NULL;
    if (!facts.is_folder)
        return FAIL_NULL(error, ENOTDIR, "%s: not a folder", path);
    return hold(path);
}

char *install_read_settings(const char *folder, const char *name, Error *error)
{
    SCOPED char *path = folder_find(folder, name, error);
    if (!path)
        return NULL;
    SCOPED Blob *content = file_head(path, LIMIT_INI, error);
    if (!content)
        return NULL;
    return text_decode(bytes_of(content), error);
}

/* The next quoted string after a mark in a Lua file. */
static char *lua_string_after(const char *folder, const char *name, const char *mark, Error *error)
{
    SCOPED char *text = install_read_settings(folder, name, error);
    if (!text)
        return NULL;
    const char *found = strstr(text, mark);
    if (!found)
        return FAIL_NULL(error, ENOENT, "%s/%s: it has no %s", folder, name, mark);
    const char *open = strpbrk(found + strlen(mark), "'\"");
    if (!open || !strchr(open + 1, *open))
        return FAIL_NULL(error, EDAMAGED, "%s/%s: no string follows %s", folder, name, mark);
    const char *start = open + 1, *end = strchr(start, *open);
    return text_copy((Bytes){(const uint8_t *)start, (size_t)(end - start)});
}

/* Where an Enhanced Edition keeps what belongs to the player. */
static char *find_user_folder(const char *game, Error *error)
{
    static const char *const parents[] = {".local/share", "Documents"};
    SCOPED char *title = lua_string_after(game, "engine.lua", "engine_name", error);
    if (!title)
        return NULL;
    const char *home = getenv("HOME");
    for (size_t i = 0; home && i < COUNT_OF(parents); i++) {
        SCOPED char *parent = path_join(home, parents[i]);
        char *folder = folder_find(parent, title, error);
        if (folder || is_unreadable(error))
            return folder;
    }
    return FAIL_NULL(error, ENOENT, "%s: the player has no folder for it", game);
}

static char *find_chosen_language(const char *game, const char *languages, Error *error)
{
    SCOPED char *user = find_user_folder(game, error);
    if (!user)
        return NULL;
    SCOPED char *chosen = lua_string_after(user, "baldur.lua", "'Language','Text'", error);
    if (!chosen)
        return NULL;
    return folder_find(languages, chosen, error);
}

char *install_language_folder(const char *game, Error *error)
{
    SCOPED char *languages = folder_find(game, "lang", error);
    if (!languages)
        return NULL;
    char *folder = find_chosen_language(game, languages, error);
    if (folder || is_unreadable(error))
        return folder;
    return folder_find(languages, USUAL_LANGUAGE, error);
}

/* It is added even if it does not exist, since the first save makes it. */
static bool add_override(Store *store, const char *game, Error *error)
{
    SCOPED char *path = folder_find(game, "override", error);
    if (!path && is_unreadable(error))
        return false;
    if (!path)
        path = path_join(game, "override");
    return store_add(store, (Layer){&folder_source, path, .takes = any_name}, error);
}

static bool add_if_present(Store *store, const char *parent, const char *name, Error *error)
{
    SCOPED char *path = install_find_folder(parent, name, error);
    if (!path)
        return !is_unreadable(error);
    return store_add(store, (Layer){.kind = &folder_source, .path = path}, error);
}

Install *install_survey(const char *game, Error *error)
{
    SCOPED Install *install = NEW(Install);
    install->game = game;
    install->user = object_adopt(install, find_user_folder(game, error));
    if (!install->user && is_unreadable(error))
        return NULL;
    install->language = object_adopt(install, install_language_folder(game, error));
    if (!install->language && is_unreadable(error))
        return NULL;
    SCOPED char *settings = folder_find(game, "engine.lua", error);
    if (!settings && is_unreadable(error))
        return NULL;
    /* The first releases of the Enhanced Editions had no engine.lua. */
    install->is_enhanced = settings || install->language;
    return hold(install);
}

bool install_add_talk_table(Store *store, const Install *install, Error *error)
{
    const char *folders[] = {install->language, install->game};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!folders[i])
            continue;
        SCOPED char *path = folder_find(folders[i], TALK_TABLE, error);
        if (path && store_add(store, (Layer){&talk_source, .path = path}, error))
            return true;
        if (is_unreadable(error))
            return false;
    }
    return true;
}

bool install_add_loose_folders(Store *store, const Install *install, Error *error)
{
    if (!add_override(store, install->game, error))
        return false;
    const char *places[PLACE_COUNT] = {install->game, install->language, install->user};
    for (size_t i = 0; i < COUNT_OF(loose_folders); i++) {
        const char *place = places[loose_folders[i].place];
        if (place && !add_if_present(store, place, loose_folders[i].name, error))
            return false;
    }
    return true;
}
