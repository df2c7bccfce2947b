/* Reading a view: its copies, laid over the layers. */
#include "views.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"

uint64_t store_version(Store *store, Name name)
{
    const WorkingCopy *copy = store_copy_of(store, name);
    return copy ? copy->version : layers_version(store->disk, name);
}

Source *store_source_of(Store *store, Name name)
{
    uint64_t origin;
    const Level *level = layers_find(store->disk, name, &origin);
    return level ? level->source : NULL;
}

static bool check_exists(Store *store, Name name, Error *error)
{
    return store_version(store, name) ||
           FAIL(error, ENOENT, "%s: the game has no such resource", name);
}

/* A source answers ENOENT when a whole archive is missing. Without the resource's name in front,
 * that is told only once. */
static bool fail_in_resource(Name name, Error *error)
{
    return error->code != ENOENT && FAIL_IN(error, "%s", name);
}

typedef struct {
    Store *store;
    Name name;
    ResourceParser parse;
} ResourceRequest;

static void *load_content(const void *context, Error *error)
{
    const ResourceRequest *request = context;
    const WorkingCopy *copy = store_copy_of(request->store, request->name);
    if (copy)
        return request->store->disk->rules->apply_patch(
            copy->content, (Bytes){copy->patch->data, copy->patch_size}, error);
    Source *source = store_source_of(request->store, request->name);
    return source->kind->read(source, request->name, error);
}

Blob *store_read(Store *store, Name name, Error *error)
{
    static const CacheType contents = {.build = load_content};
    if (!check_exists(store, name, error))
        return NULL;
    const WorkingCopy *copy = store_copy_of(store, name);
    if (copy && !copy->patch_size)
        return hold(copy->content);
    Blob *content = cache_obtain(store_cache(store), &contents, store_version(store, name),
                                 &(ResourceRequest){store, name, NULL}, error);
    if (!content)
        fail_in_resource(name, error);
    return content;
}

Blob *store_read_head(Store *store, Name name, size_t size, Error *error)
{
    Source *source = store_source_of(store, name);
    if (!source || !source->kind->head || store_copy_of(store, name))
        return store_read(store, name, error);
    Blob *head = source->kind->head(source, name, size, error);
    if (!head)
        fail_in_resource(name, error);
    return head;
}

static void *parse_content(const void *context, Error *error)
{
    const ResourceRequest *request = context;
    SCOPED Blob *content = store_read(request->store, request->name, error);
    if (!content)
        return NULL;
    void *parsed = request->parse(request->name, content, error);
    return parsed ? parsed : FAIL_IN_NULL(error, "%s", request->name);
}

void *store_parse(Store *store, Name name, ResourceParser parse, Error *error)
{
    static const CacheType parsed = {.build = parse_content};
    if (!check_exists(store, name, error))
        return NULL;
    return cache_obtain(store_cache(store), &parsed,
                        hash_mix(store_version(store, name), (uintptr_t)parse),
                        &(ResourceRequest){store, name, parse}, error);
}

void *store_parse_if_sound(Store *store, Name name, ResourceParser parse, Error *error)
{
    void *parsed = store_parse(store, name, parse, error);
    if (!parsed && store_version(store, name) && !is_unreadable(error))
        log_failure(error);
    return parsed;
}

bool store_size(Store *store, Name name, size_t *size, Error *error)
{
    if (!check_exists(store, name, error))
        return false;
    if (!store_copy_of(store, name)) {
        Source *source = store_source_of(store, name);
        return source->kind->size(source, name, size, error) || fail_in_resource(name, error);
    }
    SCOPED Blob *content = store_read(store, name, error);
    *size = content ? content->size : 0;
    return content != NULL;
}

WorkingCopy *view_freeze(Store *view, Name name, Error *error)
{
    const WorkingCopy *copy = store_copy_of(view, name);
    if (copy)
        return hold(copy);
    uint64_t version = store_version(view, name);
    if (!version)
        return copy_new(name, NULL, 0);
    SCOPED Blob *content = store_read(view, name, error);
    if (!content && is_unreadable(error))
        return NULL;
    if (!content)
        content = blob_new();
    return copy_new(name, content, version);
}

/* Names */

/* Adds the names that the copies of `owner` give the view and the layers lack. Returns whether
 * those copies add or hide any. */
static bool add_new_names(Store *view, const Store *owner, Strings *names)
{
    bool differs = false;
    size_t cursor = 0;
    for (const WorkingCopy *copy; (copy = map_next(owner->copies, &cursor));) {
        bool is_stored = layers_version(view->disk, copy->name);
        if (store_copy_of(view, copy->name) != copy || is_stored == (copy->content != NULL))
            continue;
        differs = true;
        if (copy->content)
            APPEND(names, names->items, names->count) = copy->name;
    }
    return differs;
}

/* NULL if the view has just the stored names. */
static Strings *own_names(Store *view, const Strings *stored)
{
    SCOPED Strings *names = NEW(Strings);
    const Store *latest = view->disk->latest;
    bool differs = add_new_names(view, latest, names);
    if (view != latest)
        differs |= add_new_names(view, view, names);
    if (!differs)
        return NULL;
    for (size_t i = 0; i < stored->count; i++) {
        const WorkingCopy *copy = store_copy_of(view, stored->items[i]);
        if (!copy || copy->content)
            APPEND(names, names->items, names->count) = stored->items[i];
    }
    names_sort(names->items, names->count);
    /* A view may have taken over a copy from `latest`, whose name then came twice. */
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++)
        if (!kept || names->items[i] != names->items[kept - 1])
            names->items[kept++] = names->items[i];
    names->count = kept;
    return hold(names);
}

const Strings *store_names(Store *store, Error *error)
{
    const Strings *stored = layers_names(store->disk, error);
    if (!stored)
        return NULL;
    if (store->names_generation != store_generation(store)) {
        drop(store->names);
        store->names = own_names(store, stored);
        store->names_generation = store_generation(store);
    }
    return store->names ? store->names : stored;
}
