/* The only place that lists the games. */
#include "cli.h"

#include "creaturefs/demo/demo.h"
#include "creaturefs/heroes2/game.h"
#include "creaturefs/infinity/game.h"
#include "creaturefs/rift/game.h"

const KnownGame known_games[] = {
    {&heroes2_game, demo_write_heroes2},
    {&infinity_game, demo_write_infinity},
    {&rift_game, demo_write_rift},
    {NULL, NULL},
};
