#include "resources.h"
#include "key_source.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/infinity/bam.h"
#include "creaturefs/store/working.h"

#define ENOUGH_FOR_A_HEADER 1024 /* of a BAMC too, whose stream begins with its code tables */

static void *parse_bmp(Name name, const Blob *content, Error *error)
{
    (void)name;
    return bmp_read(bytes_of(content), error);
}

static void *parse_ids(Name name, const Blob *content, Error *error)
{
    (void)name;
    return ids_read(bytes_of(content), error);
}

static void *parse_page(Name name, const Blob *content, Error *error)
{
    (void)name;
    return pvrz_read(bytes_of(content), error);
}

Picture *load_bmp(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_bmp, error);
}

Ids *load_ids(Store *store, Name name, Error *error)
{
    return store_parse_if_sound(store, name, parse_ids, error);
}

Pvrz *load_page(Store *store, Name name, Error *error)
{
    if (!store_version(store, name))
        return FAIL_NULL(error, EDAMAGED, "%s is missing", name);
    return store_parse(store, name, parse_page, error);
}

/* At least the header. Of a member of an archive, no more than that is inflated. */
static Blob *read_head(Store *store, Name name, Error *error)
{
    Source *source = store_source_of(store, name);
    if (source && source->kind == &key_source && !store_copy_of(store, name))
        return key_source_head(source, name, ENOUGH_FOR_A_HEADER, error);
    return store_read(store, name, error);
}

typedef struct {
    Store *store;
    Name name;
} CycleCountRequest;

/* Damage is not logged here, but when the file is shown. */
static void *count_cycles(const void *context, Error *error)
{
    const CycleCountRequest *request = context;
    SCOPED Blob *head = read_head(request->store, request->name, error);
    if (!head && is_unreadable(error))
        return NULL;
    int *count = NEW(int);
    *count = head ? bam_count_cycles(bytes_of(head)) : -1;
    return count;
}

bool load_cycle_count(Store *store, Name name, int *count, Error *error)
{
    static const CacheType type = {.build = count_cycles};
    uint64_t key = hash_pointer(store_version(store, name), name);
    SCOPED int *cached =
        cache_obtain(store_cache(store), &type, key, &(CycleCountRequest){store, name}, error);
    if (!cached)
        return false;
    *count = *cached;
    return true;
}
