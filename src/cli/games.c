/* The only place that lists the games. */
#include "cli.h"

#include "creaturefs/demo/demo.h"
#include "creaturefs/heroes2/game.h"

const KnownGame known_games[] = {
    {&heroes2_game, demo_write_heroes2},
    {NULL, NULL},
};
