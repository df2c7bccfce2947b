/* Reading: the stack, with the journal and the running batch laid over it. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"

#include <string.h>

Cache *store_cache(const Store *store)
{
    return store->cache;
}

const char *store_setting(const Store *store, const char *name)
{
    for (size_t i = store->options->setting_count; i--;)
        if (strcmp(store->options->settings[i].name, name) == 0)
            return store->options->settings[i].value;
    return NULL;
}

bool store_is_read_only(const Store *store)
{
    return store->read_only;
}

const char *store_anchor_of(const Store *store)
{
    return store->anchor;
}

uint64_t store_generation(const Store *store)
{
    return store->generation;
}

void store_revise(Store *store, Name name)
{
    uint64_t *revision = map_get(store->revisions, key_of(name));
    if (!revision) {
        revision = object_alloc(store->revisions, 1, sizeof *revision);
        map_put(store->revisions, key_of(name), revision);
    }
    ++*revision;
}

static const Frozen *frozen_of(const Store *store, Name name)
{
    return store->frozen ? map_get(store->frozen, key_of(name)) : NULL;
}

static uint64_t latest_version(const Store *store, Name name)
{
    uint64_t origin = 0;
    if (!stack_find(store, name, &origin))
        return 0;
    const uint64_t *revision = map_get(store->revisions, key_of(name));
    return hash_mix(hash_pointer(origin, name), revision ? *revision : 0) | 1;
}

uint64_t store_version(Store *store, Name name)
{
    const Frozen *frozen = frozen_of(store, name);
    return frozen ? frozen->version : latest_version(store, name);
}

Source *store_source_of(Store *store, Name name)
{
    uint64_t origin;
    const Level *level = stack_find(store, name, &origin);
    return level ? level->source : NULL;
}

static Source *require_source(Store *store, Name name, Error *error)
{
    Source *source = store_source_of(store, name);
    return source ? source : FAIL_NULL(error, ENOENT, "%s: the game has no such resource", name);
}

static bool fail_in_resource(Name name, Error *error)
{
    return error->code != ENOENT && FAIL_IN(error, "%s", name);
}

Blob *store_read_latest(Store *store, Name name, Error *error)
{
    Source *source = require_source(store, name, error);
    if (!source)
        return NULL;
    const Pending *pending = journal_find(store->journal, name);
    if (pending)
        return hold(pending->content);
    uint64_t key = latest_version(store, name);
    Blob *content = cache_get(store->cache, key);
    if (!content &&
        !(content = cache_put(store->cache, key, source->kind->read(source, name, error))))
        fail_in_resource(name, error);
    return content;
}

Blob *store_read(Store *store, Name name, Error *error)
{
    const Frozen *frozen = frozen_of(store, name);
    return frozen ? hold(frozen->content) : store_read_latest(store, name, error);
}

void *store_parse(Store *store, Name name, ResourceParser parse, Error *error)
{
    uint64_t key = hash_mix(store_version(store, name), (uintptr_t)parse);
    void *parsed = cache_get(store->cache, key);
    if (parsed)
        return parsed;
    SCOPED Blob *content = store_read(store, name, error);
    if (!content)
        return NULL;
    parsed = parse(name, content, error);
    return parsed ? cache_put(store->cache, key, parsed) : FAIL_IN_NULL(error, "%s", name);
}

void *store_parse_if_sound(Store *store, Name name, ResourceParser parse)
{
    if (!store_version(store, name))
        return NULL;
    Error error;
    void *parsed = store_parse(store, name, parse, &error);
    if (!parsed)
        log_once(LOG_DAMAGE, "%s", error.text);
    return parsed;
}

bool store_size(Store *store, Name name, size_t *size, Error *error)
{
    const Frozen *frozen = frozen_of(store, name);
    const Pending *pending = journal_find(store->journal, name);
    if (frozen || pending) {
        *size = (frozen ? frozen->content : pending->content)->size;
        return true;
    }
    Source *source = require_source(store, name, error);
    return source &&
           (source->kind->size(source, name, size, error) || fail_in_resource(name, error));
}

typedef struct {
    Strings *names;
    Map *seen;
    NameFilter shows;
} Gathering;

static void gather(void *context, Name name)
{
    Gathering *gathering = context;
    if (map_get(gathering->seen, key_of(name)) || !gathering->shows(name))
        return;
    map_put(gathering->seen, key_of(name), name);
    APPEND(gathering->names, gathering->names->items, gathering->names->count) = name;
}

const Strings *store_names(Store *store)
{
    Stack *stack = store->stack;
    if (stack->names)
        return stack->names;
    SCOPED Map *seen = map_new();
    Strings *names = NEW(Strings);
    for (size_t i = 0; i < stack->count; i++) {
        Source *source = stack->levels[i].source;
        source->kind->list(source, gather, &(Gathering){names, seen, source->shows});
    }
    names_sort(names->items, names->count);
    return stack->names = names;
}
