/* Telling the game from its sources. */
#include "cli.h"

#include <string.h>
#include <unistd.h>

const Game *game_named(const char *name)
{
    for (const KnownGame *known = known_games; known->game; known++)
        if (strcmp(known->game->rules.game, name) == 0)
            return known->game;
    return NULL;
}

/* Leaves `best` alone unless a game makes a stronger claim. */
static void find_claim(const char *path, const Game **best, Claim *strongest)
{
    for (const KnownGame *known = known_games; known->game; known++) {
        Claim claim = known->game->claim(path);
        if (claim > *strongest) {
            *strongest = claim;
            *best = known->game;
        }
    }
}

/* A folder with nothing in it yet may lie on top of a game, to receive what is new. */
static bool check_belongs(const Game *game, const char *path, Error *error)
{
    if (game && game->claim(path) != CLAIM_NONE)
        return true;
    const Game *other = NULL;
    Claim claim = CLAIM_NONE;
    find_claim(path, &other, &claim);
    if (game && other && (claim > CLAIM_MAYBE || !file_guess(path).is_folder))
        return FAIL(error, EINVAL,
                    "%s is of %s, and another source of %s; one mount shows one game", path,
                    other->title, game->title);
    if (game && file_guess(path).is_folder)
        return true;
    SCOPED Blob *titles = blob_new();
    for (const KnownGame *known = known_games; known->game; known++)
        blob_printf(titles, "%s%s",
                    !titles->size   ? ""
                    : known[1].game ? ", "
                                    : " or ",
                    known->game->title);
    return FAIL(error, EINVAL, "%s is no game, archive or mod of %s", path, blob_text(titles));
}

const Game *game_of_sources(const StoreOptions *options, Error *error)
{
    const Game *game = NULL;
    Claim claim = CLAIM_NONE;
    for (size_t i = 0; i < options->source_count; i++) {
        if (access(options->sources[i], R_OK) != 0)
            return FAIL_ERRNO_NULL(error, "%s", options->sources[i]);
        find_claim(options->sources[i], &game, &claim);
    }
    for (size_t i = 0; i < options->source_count; i++)
        if (!check_belongs(game, options->sources[i], error))
            return NULL;
    return game;
}
