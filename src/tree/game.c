#include "creaturefs/tree/game.h"

#include "creaturefs/base/path.h"

#include <strings.h>

Claim claim_on_files(const char *folder, Claim (*claim_file)(const char *path))
{
    Error unlisted;
    SCOPED Strings *names = folder_names(folder, &unlisted);
    Claim strongest = CLAIM_NONE;
    for (size_t i = 0; names && i < names->count; i++) {
        SCOPED char *path = path_join(folder, names->items[i]);
        Claim claim = names->items[i][0] == '.' ? CLAIM_NONE : claim_file(path);
        strongest = MAX(strongest, claim);
    }
    return strongest;
}

const ResourceType *resource_type(const ResourceType *types, const char *name)
{
    for (; types->extension; types++)
        if (types->only_name ? strcasecmp(name, types->only_name) == 0
                             : has_extension(name, types->extension))
            return types;
    return NULL;
}
