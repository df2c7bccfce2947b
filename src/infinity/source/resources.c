#include "resources.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/infinity/bam.h"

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

typedef struct {
    Store *store;
    Name name;
} CycleCountRequest;

/* Damage is not logged here, but when the file is shown. */
static void *count_cycles(const void *context, Error *error)
{
    const CycleCountRequest *request = context;
    SCOPED Blob *head = store_read_head(request->store, request->name, ENOUGH_FOR_A_HEADER, error);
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
