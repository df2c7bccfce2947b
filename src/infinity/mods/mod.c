#include "mod.h"
#include "dlc.h"

#include "infinity/source/install.h"
#include "infinity/source/marks.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/walk.h"

#include <string.h>

bool is_mod_zip(const char *path)
{
    return has_extension(path, "zip") || has_extension(path, "iemod");
}

static Answer find_extension(const char *folder, const char *extension, Error *error)
{
    SCOPED Strings *names = folder_names(folder, error);
    if (!names)
        return is_unreadable(error) ? UNREADABLE : ABSENT;
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i][0] != '.' && has_extension(names->items[i], extension))
            return FOUND;
    return ABSENT;
}

static WalkStep look_for_installer(void *is_found, const char *path, bool is_folder, Error *error)
{
    (void)error;
    if (is_folder)
        return strchr(path, '/') ? WALK_PAST : WALK_ON;
    *(bool *)is_found = has_extension(path, "tp2");
    return *(bool *)is_found ? WALK_DONE : WALK_ON;
}

Answer mod_find_installer(const char *folder, Error *error)
{
    SCOPED char *parent = path_parent(folder);
    Answer beside = find_extension(parent, "tp2", error);
    if (beside != ABSENT)
        return beside;
    bool is_found = false;
    if (!folder_walk(folder, look_for_installer, &is_found, error) && is_unreadable(error))
        return UNREADABLE;
    return is_found ? FOUND : ABSENT;
}

static bool add_part(Store *store, const SourceKind *kind, const char *path, Error *error)
{
    return store_add(store, (Layer){kind, path, .takes = any_name, .marks = MARK_MOD}, error);
}

/* With no installer, a mod's files may lie in its folder or in an `override` there, which then gets
 * the new ones. */
static bool add_flat(Store *store, const char *folder, const char *override, Error *error)
{
    return add_part(store, &folder_source, folder, error) &&
           (!override || add_part(store, &folder_source, override, error));
}

/* An `override` with BAMs still gets the new files. The search above it shows what it has. */
static bool add_searched(Store *store, const char *folder, const char *override, Error *error)
{
    Answer in_override = override ? find_extension(override, "BAM", error) : ABSENT;
    if (in_override != FOUND)
        return in_override == ABSENT && add_part(store, &nested_source, folder, error);
    return add_part(store, &folder_source, override, error) &&
           store_add(store, (Layer){&nested_source, folder, .marks = MARK_MOD}, error);
}

static bool add_without_installer(Store *store, const char *folder, Error *error)
{
    SCOPED char *override = install_find_folder(folder, MOD_FIRST_FOLDER, error);
    if (!override && is_unreadable(error))
        return false;
    Answer own = find_extension(folder, "BAM", error);
    if (own == FOUND)
        return add_flat(store, folder, override, error);
    return own == ABSENT && add_searched(store, folder, override, error);
}

bool mod_add_folder(Store *store, const char *folder, Error *error)
{
    Answer installer = mod_find_installer(folder, error);
    if (installer == FOUND)
        return add_part(store, &nested_source, folder, error);
    return installer == ABSENT && add_without_installer(store, folder, error);
}

/* The first layer is empty unless the ZIP is a DLC. */
bool mod_add_zip(Store *store, const char *path, Error *error)
{
    return store_add(store, (Layer){&dlc_source, .path = path}, error) &&
           store_add(store, (Layer){&zip_file_source, path, .marks = MARK_MOD}, error);
}
