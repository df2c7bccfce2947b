/* A ZIP as a source: like a folder that is searched through its subfolders, and never written. */
#include "nest.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/log.h"
#include "creaturefs/store/zip_file.h"

#include <string.h>

/* An object. */
typedef struct {
    const ZipFile *zip;
    Nest *nest;
    uint64_t origin;
} ZipIndex;

/* Downloads mostly have all their files in one folder, which then counts as the top. This gives the
 * length of its name with the slash, or 0. Members that are passed over do not count, since a Mac
 * adds some beside that folder. */
static size_t wrapper_length(const ZipIndex *index)
{
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < index->zip->count; i++) {
        const char *path = index->zip->members[i].path;
        if (nest_passes_over(index->nest, path))
            continue;
        if (!first) {
            first = path;
            length = strcspn(first, "/") + 1;
        }
        if (!first[length - 1] || strncmp(path, first, length) != 0)
            return 0;
    }
    return length;
}

static size_t depth_of(const char *path)
{
    size_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

static void offer_members(const Source *source, ZipIndex *index)
{
    size_t wrapper = wrapper_length(index);
    for (size_t i = 0; i < index->zip->count; i++) {
        const ZipMember *member = &index->zip->members[i];
        if (nest_passes_over(index->nest, member->path))
            continue;
        if (depth_of(member->path + wrapper) <= LIMIT_MOD_DEPTH)
            nest_offer(index->nest, member->path + wrapper, member);
        else
            log_once(LOG_WARNING, "%s: what lies more than %d folders deep is not searched",
                     source->path, LIMIT_MOD_DEPTH);
    }
}

static bool open_zip(Source *source, Error *error)
{
    ZipIndex *index = source->detail = object_adopt(source, NEW(ZipIndex));
    if (!source_watch(source, source->path, &index->origin, error))
        return false;
    index->zip = object_adopt(index, zipfile_open(source->path, error));
    if (!index->zip)
        return false;
    index->nest = object_adopt(index, nest_new(source));
    offer_members(source, index);
    return true;
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    const ZipIndex *index = source->detail;
    *origin = index->origin;
    return map_get(index->nest->files, key_of(name));
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    (void)error;
    const Map *files = ((const ZipIndex *)source->detail)->nest->files;
    size_t cursor = 0;
    for (const NestedFile *file = map_next(files, &cursor); file; file = map_next(files, &cursor))
        visit(context, file->name);
    return true;
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    const ZipIndex *index = source->detail;
    const ZipMember *member = nest_use(index->nest, name)->item;
    *size = (size_t)member->size;
    return zipfile_check_size(index->zip, member, error);
}

static Blob *read_head(Source *source, Name name, size_t most, Error *error)
{
    const ZipIndex *index = source->detail;
    return zipfile_read(index->zip, nest_use(index->nest, name)->item, most, error);
}

static Blob *read_member(Source *source, Name name, Error *error)
{
    return read_head(source, name, SIZE_MAX, error);
}

const SourceKind zip_file_source = {
    .name = "zip",
    .open = open_zip,
    .find = find,
    .list = list,
    .size = size_of,
    .read = read_member,
    .head = read_head,
    .is_loose = true,
};
