#include "creaturefs/demo/demo.h"

#include "creaturefs/base/file.h"
#include "creaturefs/base/path.h"

bool demo_put(const char *folder, const char *name, const Blob *content, Error *error)
{
    SCOPED char *path = path_join(folder, name), *parent = path_parent(path);
    return folder_make(parent, error) && file_create(path, bytes_of(content), false, error);
}
