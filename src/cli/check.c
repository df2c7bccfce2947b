/* The command check. */
#include "cli.h"

#include "creaturefs/base/log.h"

#include <stdio.h>

static bool check_resource(void *context, size_t item, size_t *sound, Error *error)
{
    Tree *tree = context;
    const Strings *names = store_names(tree->store, error);
    if (!names)
        return false;
    SCOPED Blob *content = store_read(tree->store, names->items[item], error);
    if (content && tree_check(tree, names->items[item], content, error)) {
        ++*sound;
        return true;
    }
    if (is_unreadable(error))
        return false;
    log_failure(error);
    return true;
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
    size_t creatures = catalogue->count, sound = 0;
    Work work = {"checking", names->count, check_resource, tree};
    if (!workers_run(&work, &sound, error))
        return false;
    printf("%s: %zu %s; %zu of %zu resources are sound\n", tree->game->title, creatures,
           creatures == 1 ? "creature" : "creatures", sound, work.count);
    size_t findings = log_damage_count();
    return !findings || FAIL(error, EDAMAGED, "found damage in %zu %s", findings,
                             findings == 1 ? "place" : "places");
}
