#include "sources.h"

#include "infinity/mods/dlc.h"
#include "infinity/mods/mod.h"
#include "infinity/source/install.h"
#include "infinity/source/key.h"
#include "infinity/source/key_source.h"
#include "infinity/source/marks.h"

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
    SCOPED Install *install = install_survey(folder, error);
    if (!install)
        return false;
    Layer archives = {&key_source, key, .guarded = true,
                      .marks = install->is_enhanced ? MARK_ENHANCED : 0};
    if (!store_add(store, archives, error) || !install_add_talk_table(store, install, error))
        return false;
    if (install->is_enhanced &&
        !dlc_add_all(store, folder, install->user, install->language, error))
        return false;
    return install_add_loose_folders(store, install, error);
}

static bool add_folder(Store *store, const char *folder, Error *error)
{
    SCOPED char *key = install_find_key(folder, error);
    if (key)
        return add_game(store, key, folder, error);
    return !is_unreadable(error) && mod_add_folder(store, folder, error);
}

static bool add_lone_file(Store *store, const char *path, Error *error)
{
    if (is_mod_zip(path))
        return mod_add_zip(store, path, error);
    LoneFile kind;
    if (!identify_lone_file(path, &kind, error))
        return false;
    if (kind == LONE_BIF)
        return FAIL(error, EINVAL, "%s: a BIF holds no names; give the game's folder or chitin.key",
                    path);
    if (kind == LONE_RESOURCE)
        return store_add(store, (Layer){&file_source, path, .marks = MARK_MOD}, error);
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
