/* The schemes as tables. scheme.h explains the columns. */
#include "scheme.h"

static const Layout eight_with_e = {.block_size = 8, .step = 2, .last_in_main = 8};
static const Layout eight_with_north_in_e = {.block_size = 8, .step = 2, .last_in_main = 6};
static const Layout eight_between = {
    .block_size = 8, .first_side = 1, .step = 2, .last_in_main = 9};
static const Layout eight = {.block_size = 8, .step = 2, .last_in_main = 14};
static const Layout five_mirrored = {
    .block_size = 5, .step = 2, .last_in_main = 8, .mirrors = true};
static const Layout nine_mirrored = {
    .block_size = 9, .step = 1, .last_in_main = 8, .mirrors = true};
static const Layout sixteen_with_e = {.block_size = 16, .step = 1, .last_in_main = 9};
static const Layout sixteen_mirrored = {
    .block_size = 16, .step = 1, .last_in_main = 9, .mirrors = true};
static const Layout sixteen = {.block_size = 16, .step = 1, .last_in_main = 15};
static const Layout front_only = {.block_size = 1, .step = SIDE_COUNT};

const Layout *layout_for_cycle_count(size_t count)
{
    if (count >= 9)
        return count >= 16 ? &sixteen : &nine_mirrored;
    return count < 5 || count == 8 ? &eight : &five_mirrored;
}

static const Move effect[] = {
    {"effect", "p", .block = 0, .flags = MOVE_EACH_CYCLE},
};

/* Gliding, and beating its wings. */
static const Move flying[] = {
    {"stand", "p", .block = 0},
    {"walk", "p", .block = 1},
};

static const Move town_static[] = {
    {"stance", "p", .block = 0}, {"stand", "p", .block = 1},  {"get-hit", "p", .block = 2},
    {"die", "p", .block = 3},    {"twitch", "p", .block = 4},
};

static const Move ambient_static[] = {
    {"stance", "pG1", .block = 0}, {"stand", "pG1", .block = 1},  {"get-hit", "pG1", .block = 2},
    {"die", "pG1", .block = 3},    {"twitch", "pG1", .block = 4},
};

static const Move ambient[] = {
    {"walk", "pG1", .block = 0},    {"stance", "pG1", .block = 1}, {"stand", "pG1", .block = 2},
    {"get-hit", "pG1", .block = 3}, {"die", "pG1", .block = 4},    {"twitch", "pG1", .block = 5},
};

static const Move old_monster[] = {
    {"walk", "pwG1", .block = 0},     {"stance", "pwG1", .block = 1},
    {"stand", "pwG1", .block = 2},    {"get-hit", "pwG1", .block = 3},
    {"die", "pwG1", .block = 4},      {"twitch", "pwG1", .block = 5},
    {"attack-1", "pwG2", .block = 0}, {"attack-2", "pwG2", .block = 1},
    {"attack-3", "pwG2", .block = 2},
};

static const Move layered_spell[] = {
    {"walk", "pwG1", .block = 0},     {"stance", "pwG1", .block = 1},
    {"stand", "pwG1", .block = 2},    {"get-hit", "pwG1", .block = 3},
    {"die", "pwG1", .block = 4},      {"twitch", "pwG1", .block = 5},
    {"attack-1", "pwG2", .block = 0}, {"spell", "pwG2", .block = 1},
    {"attack-3", "pwG2", .block = 2},
};

static const Move large[] = {
    {"stand", "pG1", .block = 0},    {"stance", "pG1", .block = 1},
    {"walk", "pG1", .block = 2},     {"attack-1", "pG2", .block = 0},
    {"attack-2", "pG2", .block = 1}, {"attack-3", "pG3", .block = 0},
    {"get-hit", "pG3", .block = 1},  {"die", "pG3", .block = 2},
    {"twitch", "pG3", .block = 3},
};

static const Move large16[] = {
    {"walk", "pG1", .block = 0},     {"stand", "pG2", .block = 0},
    {"stance", "pG2", .block = 1},   {"get-hit", "pG2", .block = 2},
    {"die", "pG2", .block = 3},      {"twitch", "pG2", .block = 4},
    {"attack-1", "pG3", .block = 0}, {"attack-2", "pG3", .block = 1},
    {"attack-3", "pG3", .block = 2},
};

static const Move quadrant[] = {
    {"walk", "pG1q", .block = 0},
    {"stand", "pG2q", .block = 0},
    {"stance", "pG2q", .block = 1},
    {"get-hit", "pG2q", .block = 2},
    {"die", "pG2q", .block = 3},
    {"twitch", "pG2q", .block = 4},
    {"attack-1", "pG3q", .block = 0},
    {"attack-2", "pG3q", .block = 1},
    {"attack-3", "pG3q", .block = 2, .flags = MOVE_UNLESS_CASTER},
    {"cast", "pG3q", .block = 2, .flags = MOVE_IF_CASTER},
};

static const Move ankheg[] = {
    {"die", "pqG1", .block = 1},      {"twitch", "pqG1", .block = 2},
    {"stand", "pqG1", .block = 3},    {"stand-hidden", "pqG2", .block = 0},
    {"emerge", "pqG2", .block = 1},   {"hide", "pqG2", .block = 2},
    {"attack-1", "pqG3", .block = 0}, {"cast", "pqG3", .block = 1},
};

/* The broken ground lies behind the ankheg itself. */
static const char *const ankheg_parts[] = {"D", ""};

static const Move monster[] = {
    {"walk", "pG1w", .block = 0, .split = "pG11"},
    {"stance", "pG1w", .block = 1, .split = "pG1"},
    {"stand", "pG1w", .block = 2, .split = "pG12"},
    {"get-hit", "pG1w", .block = 3, .split = "pG13"},
    {"die", "pG1w", .block = 4, .split = "pG14"},
    {"twitch", "pG1w", .block = 5, .split = "pG15"},
    {"sleep", "pG1w", .block = 6},
    {"get-up", "pG1w", .block = 7},
    {"attack-1", "pG2w", .block = 0, .split = "pG2"},
    {"attack-2", "pG2w", .block = 1, .split = "pG21"},
    {"attack-3", "pG2w", .block = 2, .split = "pG22"},
    /* GemRB shoots with the copy in G24. */
    {"attack-4", "pG2w", .block = 3, .split = "pG23", .twin = "pG24"},
    {"attack-5", "pG2w", .block = 4, .split = "pG24"},
    {"spell", "pG2w", .block = 5, .split = "pG25"},
    {"cast", "pG2w", .block = 6, .split = "pG26"},
};

static const Move multi_new[] = {
    {"walk", "pG1q", .block = 0, .split = "pG1q1"},
    {"stance", "pG1q", .block = 1, .split = "pG1q"},
    {"stand", "pG1q", .block = 2, .split = "pG1q2"},
    {"get-hit", "pG1q", .block = 3, .split = "pG1q3"},
    {"die", "pG1q", .block = 4, .split = "pG1q4"},
    {"twitch", "pG1q", .block = 5, .split = "pG1q5"},
    {"sleep", "pG1q", .block = 6},
    {"get-up", "pG1q", .block = 7},
    {"attack-1", "pG2q", .block = 0, .split = "pG2q"},
    {"attack-2", "pG2q", .block = 1, .split = "pG2q1"},
    {"attack-3", "pG2q", .block = 2, .split = "pG2q2"},
    {"attack-4", "pG2q", .block = 3, .split = "pG2q3"},
    {"attack-5", "pG2q", .block = 4, .split = "pG2q4"},
    {"spell", "pG2q", .block = 5, .split = "pG2q5"},
    {"cast", "pG2q", .block = 6, .split = "pG2q6"},
};

static const Move dragon[] = {
    {"walk", "pG1q", .block = 0, .split = "p1q0d"},
    {"stance", "pG2q", .block = 0, .split = "p2q0d"},
    {"stand", "pG2q", .block = 1, .split = "p2q0d"},
    {"stand-2", "pG2q", .block = 2, .split = "p2q0d"},
    {"attack-1", "pG3q", .block = 0, .split = "p3q0d"},
    {"attack-2", "pG3q", .block = 1, .split = "p3q0d"},
    {"attack-3", "pG3q", .block = 2, .split = "p3q0d"},
    {"get-hit", "pG4q", .block = 0, .split = "p4q0d"},
    {"die", "pG4q", .block = 1, .split = "p4q1d"},
    {"twitch", "pG4q", .block = 2, .split = "p4q2d"},
    {"spell", "pG5q", .block = 0, .split = "p5q1d"},
    {"cast", "pG5q", .block = 1, .split = "p5q1d"},
};

static const Move icewind[] = {
    {"walk", "pwWK", .block = 0},     {"stance", "pwSC", .block = 0},
    {"stand", "pwSD", .block = 0},    {"get-hit", "pwGH", .block = 0},
    {"die", "pwDE", .block = 0},      {"twitch", "pwTW", .block = 0},
    {"sleep", "pwSL", .block = 0},    {"get-up", "pwGU", .block = 0},
    {"attack-1", "pwA1", .block = 0}, {"attack-2", "pwA2", .block = 0},
    {"attack-3", "pwA3", .block = 0}, {"attack-4", "pwA4", .block = 0},
    {"spell", "pwSP", .block = 0},    {"cast", "pwCA", .block = 0},
};

static const Move character[] = {
    {"walk", "pwG1", .block = 0, .split = "pG11"},
    {"stance", "pwG1", .block = 1, .split = "pG1"},
    {"stand", "pwG1", .block = 2, .split = "pG12"},
    {"stance-2h", "pwG1", .block = 3, .split = "pG13"},
    {"get-hit", "pwG1", .block = 4, .split = "pG14", .twin = "pG15"},
    {"die", "pwG1", .block = 5, .split = "pG15"},
    {"twitch", "pwG1", .block = 6, .split = "pG16"},
    {"stand-2", "pwG1", .block = 7, .split = "pG17"},
    {"stand-3", "pwG1", .block = 8, .split = "pG18"},
    {"sleep", "pwG1", .block = 9, .split = "pG19"},
    {"sleep-2", "pwG1", .block = 10, .split = "pG19"},
    {"attack-overhead-1h", "pwA1", .block = 0, .split = "pA1", .flags = MOVE_ATTACK},
    {"attack-backslash-1h", "pwA3", .block = 0, .split = "pA3", .flags = MOVE_ATTACK},
    {"attack-thrust-1h", "pwA5", .block = 0, .split = "pA5", .flags = MOVE_ATTACK},
    {"attack-overhead-2h", "pwA2", .block = 0, .split = "pA2", .flags = MOVE_ATTACK},
    {"attack-backslash-2h", "pwA4", .block = 0, .split = "pA4", .flags = MOVE_ATTACK},
    {"attack-thrust-2h", "pwA6", .block = 0, .split = "pA6", .flags = MOVE_ATTACK},
    {"shoot-bow", "pwSA", .block = 0, .split = "pSA", .flags = MOVE_ATTACK},
    {"shoot-crossbow", "pwSX", .block = 0, .split = "pSX", .flags = MOVE_ATTACK},
    {"shoot-sling", "pwSS", .block = 0, .split = "pSS", .flags = MOVE_ATTACK},
    {"attack-dual-1", "pwA7", .block = 0, .split = "pA7", .flags = MOVE_ATTACK},
    {"attack-dual-2", "pwA9", .block = 0, .split = "pA9", .flags = MOVE_ATTACK},
    {"attack-dual-3", "pwA8", .block = 0, .split = "pA8", .flags = MOVE_ATTACK},
    {"spell", "pwCA", .block = 0, .split = "pCA"},
    {"cast", "pwCA", .block = 1, .split = "pCA"},
    {"spell-2", "pwCA", .block = 2, .split = "pCA"},
    {"cast-2", "pwCA", .block = 3, .split = "pCA"},
    {"spell-3", "pwCA", .block = 4, .split = "pCA"},
    {"cast-3", "pwCA", .block = 5, .split = "pCA"},
    {"spell-4", "pwCA", .block = 6, .split = "pCA"},
    {"cast-4", "pwCA", .block = 7, .split = "pCA"},
};

static const Move old_character[] = {
    {"walk", "pwG1", .block = 0},
    {"walk", "pwW2", .block = 0, .layout = &eight_between},
    {"stance", "pwG1", .block = 1},
    {"stand", "pwG1", .block = 2},
    {"stance-2h", "pwG1", .block = 3},
    {"stand-2", "pwG1", .block = 4},
    {"get-hit", "pwG1", .block = 5},
    {"die", "pwG1", .block = 6},
    {"twitch", "pwG1", .block = 7},
    {"sleep", "pwG1", .block = 8},
    {"attack-overhead-1h", "pwA1", .block = 0, .flags = MOVE_ATTACK},
    {"attack-backslash-1h", "pwA3", .block = 0, .flags = MOVE_ATTACK},
    {"attack-thrust-1h", "pwA5", .block = 0, .flags = MOVE_ATTACK},
    {"attack-overhead-2h", "pwA2", .block = 0, .flags = MOVE_ATTACK},
    {"attack-backslash-2h", "pwA4", .block = 0, .flags = MOVE_ATTACK},
    {"attack-thrust-2h", "pwA6", .block = 0, .flags = MOVE_ATTACK},
    {"shoot-bow", "pwSA", .block = 0, .flags = MOVE_ATTACK},
    {"shoot-crossbow", "pwSX", .block = 0, .flags = MOVE_ATTACK},
    {"spell", "pwCA", .block = 0},
    {"cast", "pwCA", .block = 1},
    {"spell-2", "pwCA", .block = 2},
    {"cast-2", "pwCA", .block = 3},
    {"spell-3", "pwCA", .block = 4},
    {"cast-3", "pwCA", .block = 5},
    {"spell-4", "pwCA", .block = 6},
    {"cast-4", "pwCA", .block = 7},
};

static const char *const character_depths[SIDE_COUNT] = {
    "SBHOWG", "SBHOWG", "SBHWOG", "SBHWOG", "SWBHOG", "SWBHOG", "SWBHOG", "SWBHOG",
    "SWBHOG", "SWBHOG", "SWBHOG", "SWBHOG", "SWBHOG", "SBHWOG", "SBHWOG", "SBHOWG",
};

static const char *const old_character_depths[SIDE_COUNT] = {
    "SBHOWG", "SBHOWG", "SBHWOG", "SBHWOG", "SWBHOG", "SWBHOG", "SWOBHG", "SWOBHG",
    "SWOBHG", "SWOBHG", "SOBHWG", "SOBHWG", "SOBHWG", "SOBHWG", "SOBHWG", "SOBHWG",
};

static const Move planescape[] = {
    {"walk", "cWLKr", .ini_key = "walk"},
    {"run", "cRUNr", .ini_key = "run"},
    {"stand", "cSTDr", .ini_key = "stand"},
    {"stance", "cSTCr", .ini_key = "stance"},
    {"get-hit", "cHITr", .ini_key = "gethit"},
    {"die", "cDFBr", .ini_key = "diebackward"},
    {"die-2", "cDFFr", .ini_key = "dieforward"},
    {"die-3", "cDCLr", .ini_key = "diecollapse"},
    {"get-up", "cGUPr", .ini_key = "getup"},
    {"stand-to-stance", "cS2Cr", .ini_key = "stand2stance"},
    {"stance-to-stand", "cC2Sr", .ini_key = "stance2stand"},
    {"attack-1", "cAT1r", .ini_key = "attack1"},
    {"attack-2", "cAT2r", .ini_key = "attack2"},
    {"attack-3", "cAT3r", .ini_key = "attack3"},
    {"spell", "cSP1r", .ini_key = "spell1"},
    {"spell-2", "cSP2r", .ini_key = "spell2"},
    {"spell-3", "cSP3r", .ini_key = "spell3"},
    {"spell-4", "cSP4r", .ini_key = "spell4"},
    {"talk-1", "cTK1r", .ini_key = "talk1"},
    {"talk-2", "cTK2r", .ini_key = "talk2"},
    {"talk-3", "cTK3r", .ini_key = "talk3"},
    {"talk-4", "cTK4r", .ini_key = "talk4"},
    {"talk-5", "cTK5r", .ini_key = "talk5"},
    {"talk-6", "cTK6r", .ini_key = "talk6"},
    {"stand-fidget-1", "cSF1r", .ini_key = "standfidget1"},
    {"stand-fidget-2", "cSF2r", .ini_key = "standfidget2"},
    {"stance-fidget-1", "cCF1r", .ini_key = "stancefidget1"},
    {"stance-fidget-2", "cCF2r", .ini_key = "stancefidget2"},
    {"misc-1", "cMS1r", .ini_key = "misc1"},
    {"misc-2", "cMS2r", .ini_key = "misc2"},
    {"misc-3", "cMS3r", .ini_key = "misc3"},
    {"misc-4", "cMS4r", .ini_key = "misc4"},
    {"misc-5", "cMS5r", .ini_key = "misc5"},
    {"misc-6", "cMS6r", .ini_key = "misc6"},
    {"misc-7", "cMS7r", .ini_key = "misc7"},
    {"misc-8", "cMS8r", .ini_key = "misc8"},
    {"misc-9", "cMS9r", .ini_key = "misc9"},
    {"misc-10", NULL, .ini_key = "misc10"},
    {"misc-11", NULL, .ini_key = "misc11"},
    {"misc-12", NULL, .ini_key = "misc12"},
    {"misc-13", NULL, .ini_key = "misc13"},
    {"misc-14", NULL, .ini_key = "misc14"},
    {"misc-15", NULL, .ini_key = "misc15"},
    {"misc-16", NULL, .ini_key = "misc16"},
    {"misc-17", NULL, .ini_key = "misc17"},
    {"misc-18", NULL, .ini_key = "misc18"},
    {"misc-19", NULL, .ini_key = "misc19"},
    {"misc-20", NULL, .ini_key = "misc20"},
};

_Static_assert(COUNT_OF(planescape) <= MOST_MOVES, "a slot has a file for each of these");

/* Scenery and portraits with one file. */
static const Move planescape_piece[] = {
    {"stand", "p", .block = 0},
};

#define MOVES(table) .moves = (table), .move_count = COUNT_OF(table)

const Scheme schemes[SCHEME_COUNT] = {
    [SCHEME_EFFECT] = {"effect", 0x0, MOVES(effect), &front_only, .is_shadowless = true},
    [SCHEME_QUADRANT] = {"monster_quadrant", 0x1, MOVES(quadrant), &sixteen_with_e,
                         &sixteen_mirrored, MIRROR_UNLESS_EXTENDED, .may_pair = true, .parts = 4},
    [SCHEME_MULTI] = {"monster_multi", 0x1, MOVES(dragon), &nine_mirrored, .can_split = true,
                      .parts = 9},
    [SCHEME_MULTI_NEW] = {"multi_new", 0x1, MOVES(multi_new), &nine_mirrored, .can_split = true,
                          .parts = 4},
    [SCHEME_LAYERED_SPELL] = {"monster_layered_spell", 0x2, MOVES(layered_spell), &eight_with_e,
                              .layers = LAYERS_BY_LETTER, .foreign = "pG11"},
    [SCHEME_ANKHEG] = {"monster_ankheg", 0x3, MOVES(ankheg), &eight_with_e, &nine_mirrored,
                       MIRROR_IF_ASKED, .parts = 2, .part_names = ankheg_parts},
    [SCHEME_TOWN_STATIC] = {"town_static", 0x4, MOVES(town_static), .layout = &sixteen},
    [SCHEME_CHARACTER] = {"character", 0x5, MOVES(character), &nine_mirrored, .can_split = true,
                          .layers = LAYERS_BY_HEIGHT, .depths = character_depths,
                          .foreign = "pG1E pA1E pW2"},
    [SCHEME_CHARACTER_OLD] = {"character_old", 0x5, MOVES(old_character), &eight_with_e,
                              .layers = LAYERS_BY_HEIGHT, .depths = old_character_depths,
                              .foreign = "pG11 pG17 pA7"},
    [SCHEME_MONSTER] = {"monster", 0x7, MOVES(monster), &nine_mirrored, .can_split = true,
                        .layers = LAYERS_BY_CODE, .foreign = "pG1E pG2E pG31"},
    [SCHEME_MONSTER_OLD] = {"monster_old", 0x7, MOVES(old_monster), &eight_with_e,
                            .foreign = "pG11"},
    [SCHEME_LAYERED] = {"monster_layered", 0x8, MOVES(old_monster), &eight_with_e,
                        .layers = LAYERS_BY_LETTER, .foreign = "pG11"},
    [SCHEME_LARGE] = {"monster_large", 0x9, MOVES(large), .layout = &eight_with_e},
    [SCHEME_LARGE16] = {"monster_large16", 0xA, MOVES(large16), &sixteen_with_e, .may_pair = true},
    [SCHEME_AMBIENT_STATIC] = {"ambient_static", 0xB, MOVES(ambient_static),
                               .layout = &eight_with_north_in_e},
    [SCHEME_AMBIENT] = {"ambient", 0xC, MOVES(ambient), .layout = &eight_with_e},
    [SCHEME_FLYING] = {"flying", 0xD, MOVES(flying), .layout = &nine_mirrored},
    [SCHEME_ICEWIND] = {"monster_icewind", 0xE, MOVES(icewind), &eight_with_e, &five_mirrored,
                        MIRROR_IF_FILE_IS_MISSING, .layers = LAYERS_BY_LETTER},
    [SCHEME_PLANESCAPE] = {"monster_planescape", 0xF, MOVES(planescape)},
    [SCHEME_PLANESCAPE_PIECE] = {"monster_planescape", 0xF, MOVES(planescape_piece)},
};
