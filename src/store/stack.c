/* The order of the sources: which one a resource comes from, and which one a change goes to. */
#include "internal.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/path.h"

#include <string.h>
#include <unistd.h>

bool any_name(Name name)
{
    return name != NULL;
}

Source *source_open(Store *store, const SourceKind *kind, Name path, NameFilter shows, Error *error)
{
    SCOPED Source *source = NEW(Source);
    *source = (Source){.kind = kind, .path = path, .shows = shows, .store = store};
    if (!shows)
        source->shows = kind == &folder_source ? store->rules->is_resource : any_name;
    return kind->open(source, error) ? hold(source) : NULL;
}

/* Folders are always read again: their times are too coarse to trust, and they are quick. */
static Source *reusable_source(const Store *store, const Layer *layer)
{
    for (size_t i = 0; layer->kind != &folder_source && store->stack && i < store->stack->count;
         i++) {
        const Level *old = &store->stack->levels[i];
        if (old->layer.kind == layer->kind && old->layer.path == layer->path &&
            old->layer.shows == layer->shows && !source_changed_file(old->source, true))
            return hold(old->source);
    }
    return NULL;
}

bool store_add(Store *store, Layer layer, Error *error)
{
    SCOPED char *path = path_resolve(layer.path, error);
    if (!path)
        return false;
    layer.path = name_of(path);
    Source *source = reusable_source(store, &layer);
    if (!source && !(source = source_open(store, layer.kind, layer.path, layer.shows, error)))
        return false;

    Stack *stack = store->building;
    Level level = {layer, object_adopt(stack, source), stack->group};
    APPEND(stack, stack->levels, stack->count) = level;
    size_t at = 0;
    while (layer.companion && at < stack->count - 1 && !stack->levels[at].layer.companion)
        at++;
    memmove(&stack->levels[at + 1], &stack->levels[at], (stack->count - 1 - at) * sizeof level);
    stack->levels[at] = level;
    return true;
}

static void destroy_stack(void *object)
{
    drop(((Stack *)object)->names);
}

static Stack *build(Store *store, Error *error)
{
    SCOPED Stack *stack = NEW(Stack);
    object_on_destroy(stack, destroy_stack);
    store->building = stack;
    bool built = true;
    for (size_t i = 0; built && i < store->source_count; i++) {
        stack->group = i;
        built = store->rules->stack(store, store->sources[i], error);
    }
    if (built && store->edits) {
        stack->group++;
        built = store_add(store, (Layer){&folder_source, store->edits, .takes = any_name}, error);
    }
    store->building = NULL;
    return built ? hold(stack) : NULL;
}

bool stack_rebuild(Store *store, Error *error)
{
    size_t mishaps = file_mishaps();
    SCOPED Stack *stack = build(store, error);
    /* A passing failure must not send changes to the wrong source. One that lasts is damage. */
    if (file_mishaps() != mishaps) {
        drop(stack);
        stack = build(store, error);
    }
    if (!stack)
        return false;
    drop(store->stack);
    store->stack = hold(stack);
    watch_listen(store);
    return true;
}

const Level *stack_find(const Store *store, Name name, uint64_t *origin)
{
    for (size_t i = 0; name && i < store->stack->count; i++) {
        Source *source = store->stack->levels[i].source;
        if (source->kind->find(source, name, origin) && source->shows(name))
            return &store->stack->levels[i];
    }
    return NULL;
}

/* The highest level of a SOURCE in which the resource may be created. */
static const Level *taker_of(const Store *store, size_t group, Name name)
{
    for (size_t i = 0; i < store->stack->count; i++) {
        const Level *level = &store->stack->levels[i];
        if (level->group == group && level->layer.takes && level->layer.takes(name) &&
            level->source->shows(name) && (!level->layer.guarded || store->options->repack))
            return level;
    }
    return NULL;
}

const Level *stack_route(const Store *store, Name name, Error *error)
{
    if (store->read_only)
        return FAIL_NULL(error, EROFS, "the mount is read only");
    uint64_t origin;
    const Level *holder = stack_find(store, name, &origin);
    if (holder && !store->edits && (!holder->layer.guarded || store->options->repack))
        return holder;
    const Level *taker =
        taker_of(store, holder && !store->edits ? holder->group : store->stack->group, name);
    if (taker && (!holder || taker <= holder))
        return taker;
    if (store->edits)
        return FAIL_NULL(error, EPERM, "%s: the game would not load it as a loose file in %s", name,
                         store->edits);
    if (holder)
        return FAIL_NULL(error, EROFS,
                         "%s: %s is only written with -o repack; -o edits=DIR leaves it alone",
                         name, holder->source->path);
    return FAIL_NULL(error, EPERM,
                     "%s: a new resource has nowhere to go in %s; mount its folder, or use "
                     "-o edits=DIR",
                     name, store->sources[store->source_count - 1]);
}

static bool can_write(const char *path)
{
    if (access(path, W_OK) == 0)
        return true;
    SCOPED char *parent = errno == ENOENT ? path_parent(path) : NULL;
    return parent && can_write(parent);
}

bool level_is_writable(const Store *store, const Level *level)
{
    const Layer *layer = &level->layer;
    if (layer->companion || (layer->guarded && !store->options->repack) ||
        (store->edits && level != store->stack->levels))
        return false;
    SCOPED char *parent = path_parent(layer->path);
    return can_write(layer->path) && can_write(store->history) &&
           (layer->kind == &folder_source || can_write(parent));
}
