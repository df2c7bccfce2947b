#include "views.h"

#include "creaturefs/base/hash.h"

void view_clear(Store *view)
{
    size_t cursor = 0;
    for (const WorkingCopy *copy; (copy = map_next(view->copies, &cursor));)
        drop(copy);
    drop(view->copies);
    view->copies = map_new();
    view->number = 0;
}

static void destroy(void *object)
{
    Store *view = object;
    view_clear(view);
    drop(view->copies);
    drop(view->names);
    for (size_t i = 0; i < view->write_count; i++)
        drop(view->writes[i].replaced);
}

Store *view_new(Disk *disk)
{
    Store *view = NEW(Store);
    view->disk = disk;
    view->copies = map_new();
    object_on_destroy(view, destroy);
    return view;
}

uint64_t copy_new_version(Disk *disk)
{
    return hash_pointer(disk_new_number(disk), disk) | 1;
}

WorkingCopy *copy_new(Name name, const Blob *content, uint64_t version)
{
    WorkingCopy *copy = NEW(WorkingCopy);
    *copy = (WorkingCopy){.name = name,
                          .version = content ? version : 0,
                          .content = object_adopt(copy, hold(content)),
                          .content_version = version};
    return copy;
}

void view_set_copy(Store *view, Name name, const WorkingCopy *copy)
{
    const WorkingCopy *old = map_get(view->copies, key_of(name));
    map_put(view->copies, key_of(name), hold(copy));
    drop(old);
}

const WorkingCopy *store_copy_of(const Store *store, Name name)
{
    const WorkingCopy *own = map_get(store->copies, key_of(name));
    return own ? own : map_get(store->disk->latest->copies, key_of(name));
}

uint64_t store_generation(const Store *store)
{
    return hash_mix(store->disk->generation, store->number);
}

Store *store_latest(Store *store)
{
    return store->disk->latest;
}

Store *store_before_burst(Store *store)
{
    return store->disk->before_burst;
}

bool store_in_batch(const Store *store)
{
    return store->disk->in_batch;
}

Cache *store_cache(const Store *store)
{
    return store->disk->cache;
}
