#include "creaturefs/tree/forecast.h"

#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"

typedef struct {
    const char *text;
    size_t first_cause, cause_end;
} ForecastFinding;

/* An object: the warnings about one creature or resource. */
struct Forecast {
    const Map *changed; /* NULL where everything is asked about */
    ForecastFinding *findings;
    uint64_t *causes;
    size_t count, cause_count;
};

void forecast_cause(Forecast *forecast, uint64_t cause)
{
    APPEND(forecast, forecast->causes, forecast->cause_count) = cause;
}

void forecast_warn(Forecast *forecast, const char *format, ...)
{
    Blob *text = object_adopt(forecast, blob_new());
    BLOB_PRINT_REST(text, format);
    size_t first = forecast->count ? forecast->findings[forecast->count - 1].cause_end : 0;
    if (first == forecast->cause_count)
        forecast_cause(forecast, hash_bytes(0, bytes_of(text)));
    APPEND(forecast, forecast->findings, forecast->count) =
        (ForecastFinding){blob_text(text), first, forecast->cause_count};
}

bool forecast_concerns(const Forecast *forecast, Name resource)
{
    return !forecast->changed || map_get(forecast->changed, key_of(resource));
}

/* Asking the game. Of what a view does not have, the forecast is empty. */

typedef Forecast *(*Question)(Tree *tree, Name subject, const Map *changed, Error *error);

static Forecast *ask_about_creature(Tree *tree, Name id, const Map *changed, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return NULL;
    SCOPED Forecast *forecast = NEW(Forecast);
    forecast->changed = changed;
    const Creature *creature = map_get(catalogue->by_id, key_of(id));
    if (creature && tree->game->forecast && !tree->game->forecast(tree, creature, forecast, error))
        return NULL;
    return hold(forecast);
}

static Forecast *ask_about_resource(Tree *tree, Name name, const Map *changed, Error *error)
{
    SCOPED Forecast *forecast = NEW(Forecast);
    forecast->changed = changed;
    const ResourceType *type = resource_type(tree->game->types, name);
    if (type && type->forecast && store_version(tree->store, name) &&
        !type->forecast(tree, name, forecast, error))
        return NULL;
    return hold(forecast);
}

/* Telling the user */

typedef struct {
    Tree *before; /* NULL where old warnings count too */
    Tree *now;
    const Map *changed;
    Strings *warnings;
} Inquiry;

static bool is_new(const Forecast *forecast, const ForecastFinding *finding, const Map *known)
{
    for (size_t i = finding->first_cause; i < finding->cause_end; i++)
        if (!map_get(known, forecast->causes[i]))
            return true;
    return false;
}

/* The earlier view is asked only once there is something to warn of, which is rare. */
static bool inquire(const Inquiry *inquiry, Question ask, Name subject, const char *title,
                    Error *error)
{
    SCOPED Forecast *now = ask(inquiry->now, subject, inquiry->changed, error);
    if (!now || !now->count)
        return now != NULL;
    SCOPED Map *known = map_new();
    if (inquiry->before) {
        SCOPED Forecast *before = ask(inquiry->before, subject, inquiry->changed, error);
        if (!before)
            return false;
        for (size_t i = 0; i < before->cause_count; i++)
            map_put(known, before->causes[i], known);
    }
    Strings *warnings = inquiry->warnings;
    for (size_t i = 0; i < now->count; i++)
        if (is_new(now, &now->findings[i], known))
            APPEND(warnings, warnings->items, warnings->count) =
                object_adopt(warnings, text_format("%s: %s", title, now->findings[i].text));
    return true;
}

static bool inquire_of_resource(const Inquiry *inquiry, Name name, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(inquiry->now, error);
    if (!catalogue)
        return false;
    const Users *users = map_get(catalogue->users, key_of(name));
    SCOPED char *title =
        users ? text_format("%s: %s", users->first->folder, name) : text_format("%s", name);
    return inquire(inquiry, ask_about_resource, name, title, error);
}

bool forecast_creature(Tree *tree, const Creature *creature, Strings *warnings, Error *error)
{
    Inquiry inquiry = {.now = tree, .warnings = warnings};
    return inquire(&inquiry, ask_about_creature, creature->id, creature->folder, error);
}

bool forecast_resource(Tree *tree, Name resource, Strings *warnings, Error *error)
{
    return inquire_of_resource(&(Inquiry){.now = tree, .warnings = warnings}, resource, error);
}

static bool has_changed_file(const Creature *creature, const Map *changed)
{
    for (size_t i = 0; i < creature->file_count; i++)
        if (map_get(changed, key_of(creature->files[i].name)))
            return true;
    return false;
}

static bool inquire_of_creatures(const Inquiry *inquiry, Error *error)
{
    const Catalogue *catalogue = tree_catalogue(inquiry->now, error);
    for (size_t i = 0; catalogue && i < catalogue->count; i++) {
        const Creature *creature = catalogue->creatures[i];
        if (has_changed_file(creature, inquiry->changed) &&
            !inquire(inquiry, ask_about_creature, creature->id, creature->folder, error))
            return false;
    }
    return catalogue != NULL;
}

bool forecast_change(Tree *before, Tree *now, const Strings *changed, Strings *warnings,
                     Error *error)
{
    if (!now->game->forecast || !changed->count)
        return true;
    SCOPED Map *names = map_new();
    for (size_t i = 0; i < changed->count; i++)
        map_put(names, key_of(changed->items[i]), names);
    Inquiry inquiry = {before, now, names, warnings};
    if (!inquire_of_creatures(&inquiry, error))
        return false;
    for (size_t i = 0; i < changed->count; i++)
        if (!inquire_of_resource(&inquiry, changed->items[i], error))
            return false;
    return true;
}
