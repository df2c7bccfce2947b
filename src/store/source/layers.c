/* The order of the sources, and which one a resource comes from. */
#include "disk.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/path.h"

#include <string.h>

bool any_name(Name name)
{
    return name != NULL;
}

Source *source_open(Disk *disk, const SourceKind *kind, Name path, NameFilter shows, Error *error)
{
    SCOPED Source *source = NEW(Source);
    *source = (Source){.kind = kind, .path = path, .shows = shows, .store = disk->shown};
    if (!shows)
        source->shows = kind == &folder_source ? disk->rules->is_resource : any_name;
    return kind->open(source, error) ? hold(source) : NULL;
}

/* Folders are always read again: their times are too coarse to trust, and they are quick. */
static Source *reusable_source(const Disk *disk, const Layer *layer)
{
    Error changed;
    for (size_t i = 0; layer->kind != &folder_source && disk->layers && i < disk->layers->count;
         i++) {
        const Level *old = &disk->layers->levels[i];
        if (old->layer.kind == layer->kind && old->layer.path == layer->path &&
            old->layer.shows == layer->shows && source_is_unchanged(old->source, true, &changed))
            return hold(old->source);
    }
    return NULL;
}

bool store_add(Store *store, Layer layer, Error *error)
{
    Disk *disk = store->disk;
    SCOPED char *path = path_resolve(layer.path, error);
    if (!path)
        return false;
    layer.path = name_of(path);
    Source *source = reusable_source(disk, &layer);
    if (!source)
        source = source_open(disk, layer.kind, layer.path, layer.shows, error);
    if (!source)
        return false;

    Layers *layers = disk->building;
    Level level = {layer, object_adopt(layers, source), layers->group};
    APPEND(layers, layers->levels, layers->count) = level;
    size_t at = 0;
    while (layer.companion && at < layers->count - 1 && !layers->levels[at].layer.companion)
        at++;
    memmove(&layers->levels[at + 1], &layers->levels[at], (layers->count - 1 - at) * sizeof level);
    layers->levels[at] = level;
    return true;
}

static void destroy_layers(void *object)
{
    drop(((Layers *)object)->names);
}

static Layers *build(Disk *disk, Error *error)
{
    SCOPED Layers *layers = NEW(Layers);
    object_on_destroy(layers, destroy_layers);
    disk->building = layers;
    bool built = true;
    for (size_t i = 0; built && i < disk->source_count; i++) {
        layers->group = i;
        built = disk->rules->add_layers(disk->shown, disk->sources[i], error);
    }
    if (built && disk->edits) {
        layers->group++;
        built =
            store_add(disk->shown, (Layer){&folder_source, disk->edits, .takes = any_name}, error);
    }
    disk->building = NULL;
    return built ? hold(layers) : NULL;
}

bool layers_rebuild(Disk *disk, Error *error)
{
    Layers *layers = build(disk, error);
    /* After a repack the old layers are out of date, so a passing failure is worth a second try. */
    if (!layers && is_unreadable(error))
        layers = build(disk, error);
    if (!layers)
        return false;
    drop(disk->layers);
    disk->layers = layers;
    events_listen(disk);
    return true;
}

const Level *layers_find(const Disk *disk, Name name, uint64_t *origin)
{
    for (size_t i = 0; name && i < disk->layers->count; i++) {
        Source *source = disk->layers->levels[i].source;
        if (source->kind->find(source, name, origin) && source->shows(name))
            return &disk->layers->levels[i];
    }
    return NULL;
}

uint64_t layers_version(const Disk *disk, Name name)
{
    uint64_t origin = 0;
    if (!layers_find(disk, name, &origin))
        return 0;
    const uint64_t *revision = map_get(disk->revisions, key_of(name));
    return hash_mix(hash_pointer(origin, name), revision ? *revision : 0) | 1;
}

void layers_revise(Disk *disk, Name name)
{
    uint64_t *revision = map_get(disk->revisions, key_of(name));
    if (!revision) {
        revision = object_alloc(disk->revisions, 1, sizeof *revision);
        map_put(disk->revisions, key_of(name), revision);
    }
    ++*revision;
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

const Strings *layers_names(Disk *disk, Error *error)
{
    Layers *layers = disk->layers;
    if (layers->names)
        return layers->names;
    SCOPED Map *seen = map_new();
    SCOPED Strings *names = NEW(Strings);
    for (size_t i = 0; i < layers->count; i++) {
        Source *source = layers->levels[i].source;
        if (!source->kind->list(source, gather, &(Gathering){names, seen, source->shows}, error))
            return NULL;
    }
    names_sort(names->items, names->count);
    layers->names = hold(names);
    return layers->names;
}
