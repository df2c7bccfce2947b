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

Claim infinity_claim(const char *path)
{
    if (!file_facts(path).is_folder) {
        if (path_is_key(path))
            return CLAIM_ARCHIVE;
        return path_is_bif(path) ? CLAIM_MAYBE : claim_name(path);
    }
    SCOPED char *key = install_find_key(path);
    if (key)
        return CLAIM_ARCHIVE;
    SCOPED char *override = folder_find(path, "override");
    Claim own = claim_on_files(path, claim_name);
    Claim below = override ? claim_on_files(override, claim_name) : CLAIM_NONE;
    return MAX(own, below);
}
