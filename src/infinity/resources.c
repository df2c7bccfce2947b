#include "resources.h"
#include "key_source.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/infinity/bam.h"

#define ENOUGH_FOR_A_HEADER 1024 /* of a BAMC too, whose stream begins with its code tables */

typedef void *(*Parser)(Name name, const Blob *content, Error *error);

static void *load(Store *store, Name name, Parser parse, Error *error)
{
    uint64_t version = store_version(store, name);
    if (!version)
        return FAIL_NULL(error, EDAMAGED, "%s is missing", name);
    uint64_t key = hash_mix(hash_pointer(version, name), (uintptr_t)parse);
    void *known = cache_get(store_cache(store), key);
    if (known)
        return known;
    SCOPED Blob *content = store_read(store, name, error);
    if (!content)
        return NULL;
    void *parsed = parse(name, content, error);
    return parsed ? cache_put(store_cache(store), key, parsed) : FAIL_IN_NULL(error, "%s", name);
}

static void *load_if_sound(Store *store, Name name, Parser parse)
{
    if (!store_version(store, name))
        return NULL;
    Error error;
    void *parsed = load(store, name, parse, &error);
    if (!parsed)
        log_once(LOG_DAMAGE, "%s", error.text);
    return parsed;
}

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

static void *parse_slots(Name name, const Blob *content, Error *error)
{
    return slots_read(name, bytes_of(content), error);
}

static void *parse_page(Name name, const Blob *content, Error *error)
{
    (void)name;
    return pvrz_read(bytes_of(content), error);
}

Bmp *load_bmp(Store *store, Name name)
{
    return load_if_sound(store, name, parse_bmp);
}

Ids *load_ids(Store *store, Name name)
{
    return load_if_sound(store, name, parse_ids);
}

Slots *load_slots(Store *store, Name name)
{
    return load_if_sound(store, name, parse_slots);
}

Pvrz *load_page(Store *store, Name name, Error *error)
{
    return load(store, name, parse_page, error);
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
