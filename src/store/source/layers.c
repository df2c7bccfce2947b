/* The order of the sources, and which one a resource comes from. */
#include "disk.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>

bool any_name(Name name)
{
    return name != NULL;
}

bool store_is_resource(const Store *store, Name name)
{
    return store->disk->rules->is_resource(name);
}

static Source *open_layer(Disk *disk, const Layer *layer, Error *error)
{
    const SourceKind *kind = layer->kind;
    SCOPED Source *source = NEW(Source);
    *source = (Source){kind, layer->path, layer->shows, layer->variant, .store = disk->shown};
    if (!source->shows)
        source->shows =
            kind->is_loose && kind != &file_source ? disk->rules->is_resource : any_name;
    return kind->open(source, error) ? hold(source) : NULL;
}

Source *source_open(Disk *disk, const SourceKind *kind, Name path, NameFilter shows, Error *error)
{
    return open_layer(disk, &(Layer){kind, path, .shows = shows}, error);
}

/* Folders are always read again: their times are too coarse to trust, and they are quick. */
static Source *reusable_source(const Disk *disk, const Layer *layer)
{
    Error changed;
    for (size_t i = 0; !layer_is_folder(layer) && disk->layers && i < disk->layers->count; i++) {
        const Level *old = &disk->layers->levels[i];
        if (old->layer.kind == layer->kind && old->layer.path == layer->path &&
            old->layer.shows == layer->shows && old->layer.variant == layer->variant &&
            source_is_unchanged(old->source, true, &changed))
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
        source = open_layer(disk, &layer, error);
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
    /* Undo is the way to mend a source, and can open its places without any layers. */
    if (!layers && disk->is_history_alone && !is_unreadable(error))
        layers = NEW(Layers);
    if (!layers)
        return false;
    drop(disk->layers);
    disk->layers = layers;
    events_listen(disk);
    return true;
}

Layers *layers_of_source(Disk *disk, const char *path, Error *error)
{
    SCOPED Layers *layers = NEW(Layers);
    disk->building = layers;
    bool built = disk->rules->add_layers(disk->shown, path, error);
    disk->building = NULL;
    return built ? hold(layers) : NULL;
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

unsigned store_marks(Store *store, Name name)
{
    const Layers *layers = store->disk->layers;
    uint64_t origin;
    if (name) {
        const Level *holder = layers_find(store->disk, name, &origin);
        return holder ? holder->layer.marks : 0;
    }
    unsigned marks = 0;
    for (size_t i = 0; i < layers->count; i++)
        marks |= layers->levels[i].layer.marks;
    return marks;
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

static void note_name(void *has_names, Name name)
{
    (void)name;
    *(bool *)has_names = true;
}

static bool is_barren(const Layers *layers, size_t group)
{
    Error unlisted;
    bool has_names = false;
    for (size_t i = 0; i < layers->count && !has_names; i++) {
        Source *source = layers->levels[i].source;
        if (layers->levels[i].group == group &&
            !source->kind->list(source, note_name, &has_names, &unlisted))
            return false;
    }
    return !has_names;
}

/* Such a folder is given to receive what is new. */
static bool is_empty_folder(const char *path)
{
    Error unlisted;
    SCOPED Strings *names = folder_names(path, &unlisted);
    for (size_t i = 0; names && i < names->count; i++)
        if (names->items[i][0] != '.')
            return false;
    return !file_guess(path).is_file;
}

void store_warn_of_barren_sources(Store *store)
{
    const Disk *disk = store->disk;
    for (size_t i = 0; i < disk->source_count; i++)
        if (is_barren(disk->layers, i) && !is_empty_folder(disk->sources[i]))
            log_once(LOG_WARNING, "%s adds nothing, since it has no file of a kind that is read",
                     disk->sources[i]);
}
