#include "sources.h"
#include "install.h"
#include "key.h"
#include "key_source.h"

#include "creaturefs/base/path.h"

#include <string.h>

#define SIGNATURE_SIZE 8

bool identify_lone_file(const char *path, LoneFile *kind, Error *error)
{
    *kind = LONE_KEY;
    if (strcasecmp(path_base(path), "chitin.key") == 0)
        return true;
    SCOPED Blob *head = file_head(path, SIGNATURE_SIZE, error);
    if (!head)
        return false;
    if (!bytes_begin_with(bytes_of(head), KEY_SIGNATURE))
        *kind = bytes_begin_with(bytes_of(head), "BIF") ? LONE_BIF : LONE_RESOURCE;
    return true;
}

static bool add_game(Store *store, const char *key, const char *folder, Error *error)
{
    return store_add(store, (Layer){&key_source, key, .guarded = true}, error) &&
           install_add_loose_folders(store, folder, error);
}

/* A mod's files lie in its folder, or in an `override` there. */
static bool add_mod(Store *store, const char *folder, Error *error)
{
    if (!store_add(store, (Layer){&folder_source, folder, .takes = any_name}, error))
        return false;
    SCOPED char *override = install_find_folder(folder, "override", error);
    if (!override)
        return !is_unreadable(error);
    return store_add(store, (Layer){&folder_source, override, .takes = any_name}, error);
}

static bool add_folder(Store *store, const char *folder, Error *error)
{
    SCOPED char *key = install_find_key(folder, error);
    if (key)
        return add_game(store, key, folder, error);
    return !is_unreadable(error) && add_mod(store, folder, error);
}

static bool add_lone_file(Store *store, const char *path, Error *error)
{
    LoneFile kind;
    if (!identify_lone_file(path, &kind, error))
        return false;
    if (kind == LONE_BIF)
        return FAIL(error, EINVAL, "%s: a BIF holds no names; give the game's folder or chitin.key",
                    path);
    if (kind == LONE_RESOURCE)
        return store_add(store, (Layer){&file_source, .path = path}, error);
    SCOPED char *key = path_resolve(path, error);
    if (!key)
        return false;
    SCOPED char *folder = path_parent(key);
    return add_game(store, key, folder, error);
}

bool infinity_add_layers(Store *store, const char *path, Error *error)
{
    FileFacts facts;
    if (!file_examine(path, &facts, error))
        return false;
    return facts.is_folder ? add_folder(store, path, error) : add_lone_file(store, path, error);
}
