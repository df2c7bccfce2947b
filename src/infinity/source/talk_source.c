#include "talk_source.h"

#include <string.h>

static bool open_table(Source *source, Error *error)
{
    source->detail = object_alloc(source, 1, sizeof(uint64_t));
    return source_watch(source, source->path, source->detail, error);
}

static bool find(Source *source, Name name, uint64_t *origin)
{
    *origin = *(const uint64_t *)source->detail;
    return strcmp(name, TALK_TABLE) == 0;
}

static bool list(Source *source, NameVisitor visit, void *context, Error *error)
{
    (void)source, (void)visit, (void)context, (void)error;
    return true;
}

static bool size_of(Source *source, Name name, size_t *size, Error *error)
{
    (void)name;
    FileFacts facts;
    bool is_known = file_examine(source->path, &facts, error);
    *size = (size_t)facts.size;
    return is_known;
}

static Blob *read_table(Source *source, Name name, Error *error)
{
    (void)name;
    return file_load(source->path, error);
}

const SourceKind talk_source = {
    .name = "talk",
    .open = open_table,
    .find = find,
    .list = list,
    .size = size_of,
    .read = read_table,
};
