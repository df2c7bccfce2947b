/* The command check. */
#include "cli.h"

#include "creaturefs/base/log.h"

#include <stdio.h>

static void log_warnings(const Strings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        log_once(LOG_WARNING, "%s", warnings->items[i]);
}

static bool check_resource(void *context, size_t item, size_t *sound, Error *error)
{
    Tree *tree = context;
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    SCOPED Blob *content = store_read(tree->store, names->items[item], error);
    if (content && tree_check(tree, names->items[item], content, error)) {
        ++*sound;
        SCOPED Strings *warnings = NEW(Strings);
        bool is_judged = forecast_resource(tree, names->items[item], warnings, error);
        log_warnings(warnings);
        return is_judged;
    }
    if (is_unreadable(error))
        return false;
    log_failure(error);
    return true;
}

static bool check_creature(void *context, size_t item, size_t *judged, Error *error)
{
    Tree *tree = context;
    const Catalogue *catalogue = tree_catalogue(tree, error);
    SCOPED Strings *warnings = NEW(Strings);
    if (!catalogue || !forecast_creature(tree, catalogue->creatures[item], warnings, error))
        return false;
    log_warnings(warnings);
    ++*judged;
    return true;
}

static bool give_verdict(bool is_strict, Error *error)
{
    size_t damage = log_damage_count(), warnings = log_warning_count();
    if (damage)
        return FAIL(error, EDAMAGED, "found damage in %zu %s", damage,
                    damage == 1 ? "place" : "places");
    return !is_strict || !warnings ||
           FAIL(error, EINVAL, "%zu %s, and --strict allows none", warnings,
                warnings == 1 ? "warning" : "warnings");
}

bool command_check(Arguments *arguments, Error *error)
{
    arguments->store.read_only = true;
    SCOPED Tree *tree = arguments_open_tree(arguments, arguments->word_count, error);
    if (!tree)
        return false;
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return false;
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    size_t creatures = 0, sound = 0;
    Work decoding = {"checking", names->count, check_resource, tree};
    Work judging = {"judging creatures", catalogue->count, check_creature, tree};
    if (!workers_run(&decoding, &sound, error) || !workers_run(&judging, &creatures, error))
        return false;
    printf("%s: %zu %s; %zu of %zu resources are sound\n", tree->game->title, creatures,
           creatures == 1 ? "creature" : "creatures", sound, decoding.count);
    return give_verdict(arguments->strict, error);
}
