/* The command check. */
#include "cli.h"

#include "creaturefs/base/log.h"

#include <stdio.h>

static bool check_resource(void *context, size_t item, size_t *sound, Error *error)
{
    Tree *tree = context;
    Name name = store_names(tree->store)->items[item];
    SCOPED Blob *content = store_read(tree->store, name, error);
    if (content && tree_check(tree, name, content, error))
        ++*sound;
    else
        log_once(LOG_DAMAGE, "%s", error->text);
    return true;
}

bool command_check(Arguments *arguments, Error *error)
{
    arguments->store.read_only = true;
    SCOPED Tree *tree = arguments_open_tree(arguments, arguments->word_count, error);
    if (!tree)
        return false;
    size_t creatures = tree_catalogue(tree)->count, sound = 0;
    Work work = {"checking", store_names(tree->store)->count, check_resource, tree};
    if (!workers_run(&work, &sound, error))
        return false;
    printf("%s: %zu %s; %zu of %zu resources are sound\n", tree->game->title, creatures,
           creatures == 1 ? "creature" : "creatures", sound, work.count);
    size_t findings = log_damage_count();
    return !findings || FAIL(error, EDAMAGED, "found damage in %zu %s", findings,
                             findings == 1 ? "place" : "places");
}
