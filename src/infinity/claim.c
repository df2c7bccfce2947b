#include "claim.h"
#include "resource_types.h"

#include "infinity/creature/slot.h"
#include "infinity/source/install.h"
#include "infinity/source/sources.h"

#include "creaturefs/base/path.h"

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
    Error ignored;
    LoneFile kind;
    if (!identify_lone_file(path, &kind, &ignored) || kind == LONE_RESOURCE)
        return claim_name(path);
    return kind == LONE_KEY ? CLAIM_ARCHIVE : CLAIM_MAYBE;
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
    Claim own = claim_on_files(path, claim_name);
    SCOPED char *override = install_find_folder(path, "override", &ignored);
    if (!override)
        return own;
    Claim below = claim_on_files(override, claim_name);
    return MAX(own, below);
}
