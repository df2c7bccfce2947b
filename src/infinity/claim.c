#include "claim.h"
#include "resource_types.h"
#include "sources.h"

#include "infinity/creature/slot.h"
#include "infinity/mods/mod.h"
#include "infinity/source/install.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/walk.h"

#include <string.h>

static Claim claim_name(const char *path)
{
    Name name = name_of_resource(bytes_of_text(path_base(path)));
    /* Other programs have INIs and BMPs too. */
    if (!resource_type(infinity_types, name) || has_extension(name, "BMP") ||
        has_extension(name, "INI"))
        return is_slot_ini(name) ? CLAIM_MAYBE : CLAIM_NONE;
    return CLAIM_LOOSE_FILES;
}

static Claim claim_file(const char *path)
{
    if (is_mod_zip(path))
        return CLAIM_MAYBE;
    Error ignored;
    LoneFile kind;
    if (!identify_lone_file(path, &kind, &ignored) || kind == LONE_RESOURCE)
        return claim_name(path);
    return kind == LONE_KEY ? CLAIM_ARCHIVE : CLAIM_MAYBE;
}

static Claim claim_own_files(const char *folder)
{
    Error ignored;
    Claim own = claim_on_files(folder, claim_name);
    SCOPED char *override = install_find_folder(folder, MOD_FIRST_FOLDER, &ignored);
    if (!override)
        return own;
    Claim below = claim_on_files(override, claim_name);
    return MAX(own, below);
}

static WalkStep look_for_mod(void *is_found, const char *path, bool is_folder, Error *error)
{
    (void)error;
    if (is_folder)
        return strcasecmp(path_base(path), MOD_UNSEARCHED_FOLDER) == 0 ? WALK_PAST : WALK_ON;
    *(bool *)is_found = has_extension(path, "tp2") || claim_name(path) != CLAIM_NONE;
    return *(bool *)is_found ? WALK_DONE : WALK_ON;
}

/* A read error only weakens a claim. Opening the source then reports it. */
Claim infinity_claim(const char *path)
{
    if (!file_guess(path).is_folder)
        return claim_file(path);
    Error ignored;
    SCOPED char *key = install_find_key(path, &ignored);
    if (key)
        return CLAIM_ARCHIVE;
    Claim own = claim_own_files(path);
    SCOPED char *resolved = path_resolve(path, &ignored);
    if (own != CLAIM_NONE || !resolved)
        return own;
    /* What lies deeper is a weak sign: the folder may be another game's, with a download in it. */
    bool is_found = false;
    folder_walk(resolved, look_for_mod, &is_found, &ignored);
    return is_found ? CLAIM_MAYBE : CLAIM_NONE;
}
