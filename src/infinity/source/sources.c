#include "sources.h"
#include "install.h"
#include "key.h"
#include "key_source.h"

#include "creaturefs/base/path.h"

#include <string.h>

#define SIGNATURE_SIZE 8

static bool has_signature(const char *path, const char *signature)
{
    SCOPED Blob *head = file_head(path, SIGNATURE_SIZE);
    return bytes_begin_with(bytes_of(head), signature);
}

bool path_is_key(const char *path)
{
    return strcasecmp(path_base(path), "chitin.key") == 0 || has_signature(path, KEY_SIGNATURE);
}

bool path_is_bif(const char *path)
{
    return has_signature(path, "BIF");
}

static bool stack_game(Store *store, const char *key, const char *folder, Error *error)
{
    return store_add(store, (Layer){&key_source, key, .guarded = true}, error) &&
           install_add_loose_folders(store, folder, error);
}

/* A mod's files lie in its folder, or in an `override` there. */
static bool stack_mod(Store *store, const char *folder, Error *error)
{
    SCOPED char *override = folder_find(folder, "override");
    return store_add(store, (Layer){&folder_source, folder, .takes = any_name}, error) &&
           (!override || !file_facts(override).is_folder ||
            store_add(store, (Layer){&folder_source, override, .takes = any_name}, error));
}

bool infinity_stack(Store *store, const char *path, Error *error)
{
    if (file_facts(path).is_folder) {
        SCOPED char *key = install_find_key(path);
        return key ? stack_game(store, key, path, error) : stack_mod(store, path, error);
    }
    if (path_is_key(path)) {
        SCOPED char *key = path_resolve(path, error);
        SCOPED char *folder = key ? path_parent(key) : NULL;
        return key && stack_game(store, key, folder, error);
    }
    if (path_is_bif(path))
        return FAIL(error, EINVAL, "%s: a BIF holds no names; give the game's folder or chitin.key",
                    path);
    return store_add(store, (Layer){&file_source, .path = path}, error);
}
