/* The command demo. */
#include "cli.h"

#include "creaturefs/base/path.h"

#include <stdio.h>

bool command_demo(Arguments *arguments, Error *error)
{
    for (const KnownGame *known = known_games; known->game; known++) {
        SCOPED char *folder = path_join(arguments->words[0], known->game->rules.game);
        FileFacts facts;
        if (!file_examine(folder, &facts, error))
            return false;
        if (facts.stamp)
            return FAIL(
                error, EEXIST,
                "%s is there already, and may hold your edits; remove it or name another folder",
                folder);
    }
    for (const KnownGame *known = known_games; known->game; known++) {
        SCOPED char *folder = path_join(arguments->words[0], known->game->rules.game);
        if (!known->write_demo(folder, error))
            return false;
        printf("%s\n", folder);
    }
    return true;
}
