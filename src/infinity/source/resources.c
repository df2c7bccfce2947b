#include "resources.h"
#include "key_source.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/infinity/bam.h"

#define ENOUGH_FOR_A_HEADER 1024 /* of a BAMC too, whose stream begins with its code tables */

static void *parse_bmp(Name name, const Blob *content, Error *error)
{
    (void)name;
    return bmp_read(content, error);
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

Bmp *load_bmp(Store *store, Name name)
{
    return store_parse_if_sound(store, name, parse_bmp);
}

Ids *load_ids(Store *store, Name name)
{
    return store_parse_if_sound(store, name, parse_ids);
}

Pvrz *load_page(Store *store, Name name, Error *error)
{
    return store_version(store, name) ? store_parse(store, name, parse_page, error)
                                      : FAIL_NULL(error, EDAMAGED, "%s is missing", name);
}

/* A file that cannot be read is reported when it is shown. */
int load_cycle_count(Store *store, Name name)
{
    static const char tag;
    uint64_t key = hash_pointer(hash_pointer(store_version(store, name), name), &tag);
    SCOPED int *count = cache_get(store_cache(store), key);
    if (count)
        return *count;
    Error ignored;
    Source *source = store_source_of(store, name);
    SCOPED Blob *head = source && source->kind == &key_source
                            ? key_source_head(source, name, ENOUGH_FOR_A_HEADER, &ignored)
                            : store_read(store, name, &ignored);
    count = NEW(int);
    *count = head ? bam_count_cycles(bytes_of(head)) : -1;
    cache_put(store_cache(store), key, count);
    return *count;
}
