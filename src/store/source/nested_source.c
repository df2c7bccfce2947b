/* A folder that is searched through its subfolders. A change is stored through the folder_source of
 * the subfolder where the file lies, so the history names that very place. */
#include "loose.h"
#include "nest.h"

#include "creaturefs/base/path.h"
#include "creaturefs/base/walk.h"

/* An object. */
typedef struct {
    Source *source;
    Nest *nest;
    Source *files; /* those that count, as loose ones; it watches nothing itself */
} FolderSearch;

static WalkStep visit(void *context, const char *path, bool is_folder, Error *error)
{
    FolderSearch *search = context;
    if (nest_passes_over(search->nest, path))
        return WALK_PAST;
    if (!is_folder) {
        nest_offer(search->nest, path, NULL);
        return WALK_ON;
    }
    SCOPED char *folder = path_join(search->source->path, path);
    return source_watch(search->source, folder, NULL, error) ? WALK_ON : WALK_FAILED;
}

static bool open_nested(Source *source, Error *error)
{
    FolderSearch *search = source->detail = object_adopt(source, NEW(FolderSearch));
    search->source = source;
    search->nest = object_adopt(search, nest_new(source));
    search->files = object_adopt(search, NEW(Source));
    search->files->detail = object_adopt(search, map_new());
    if (!source_watch(source, source->path, NULL, error) ||
        !folder_walk(source->path, visit, search, error))
        return false;
    size_t cursor = 0;
    const Map *found = search->nest->files;
    for (NestedFile *file = map_next(found, &cursor); file; file = map_next(found, &cursor)) {
        SCOPED char *path = path_join(source->path, file->path);
        if (!loose_add(source, search->files->detail, path, error))
            return false;
    }
    return true;
}

static Source *files_of(const Source *source)
{
    return ((const FolderSearch *)source->detail)->files;
}

static const NestedFile *use(const Source *source, Name name)
{
    return nest_use(((const FolderSearch *)source->detail)->nest, name);
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    return folder_source.find(files_of(source), name, origin);
}

static bool list(Source *source, NameVisitor visit_name, void *context, Error *error)
{
    return folder_source.list(files_of(source), visit_name, context, error);
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    use(source, name);
    return folder_source.size(files_of(source), name, size, error);
}

static Blob *read_nested(Source *source, Name name, Error *error)
{
    use(source, name);
    return folder_source.read(files_of(source), name, error);
}

static Name folder_of(Source *source, Name name)
{
    uint64_t origin;
    if (!find(source, name, &origin))
        return source->path;
    SCOPED char *path = path_join(source->path, use(source, name)->path);
    SCOPED char *folder = path_parent(path);
    return name_of(folder);
}

const SourceKind nested_source = {
    .name = "nested",
    .open = open_nested,
    .find = find,
    .list = list,
    .size = size_of,
    .read = read_nested,
    .folder_of = folder_of,
    .is_loose = true,
};
