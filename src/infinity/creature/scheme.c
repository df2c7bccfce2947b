#include "scheme.h"

#include <string.h>

#define LONGEST_NAME 256

bool layout_place(const Layout *layout, unsigned block, unsigned side, CyclePlace *place)
{
    if (side >= SIDE_COUNT || side % layout->step != layout->first_side)
        return false;
    bool beyond = side > layout->last_in_main;
    place->mirrored = beyond && layout->mirrors;
    place->in_e_file = beyond && !layout->mirrors;
    place->drawn_side = place->mirrored ? SIDE_COUNT - side : side;
    place->cycle = (size_t)block * layout->block_size + place->drawn_side / layout->step;
    return true;
}

bool layout_has_e_files(const Layout *layout)
{
    return layout && !layout->mirrors && layout->last_in_main + layout->step < SIDE_COUNT;
}

const char *side_name(const Layout *layout, unsigned side)
{
    static const char *const names[SIDE_COUNT] = {"s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw",
                                                  "n", "nne", "ne", "ene", "e", "ese", "se", "sse"};
    return layout && layout->step == SIDE_COUNT ? "front" : names[side];
}

const Scheme *scheme_named(const char *name)
{
    for (size_t i = 0; i < SCHEME_COUNT; i++)
        if (strcasecmp(schemes[i].name, name) == 0)
            return &schemes[i];
    return NULL;
}

const Scheme *scheme_of_slot(unsigned number)
{
    static const struct {
        uint16_t first;
        SchemeId scheme;
    } ranges[] = {
        {0x0000, SCHEME_EFFECT},         {0x1000, SCHEME_QUADRANT},
        {0x1200, SCHEME_MULTI},          {0x1300, SCHEME_MULTI_NEW},
        {0x1400, SCHEME_MULTI},          {0x2000, SCHEME_LAYERED_SPELL},
        {0x3000, SCHEME_ANKHEG},         {0x4000, SCHEME_TOWN_STATIC},
        {0x5000, SCHEME_CHARACTER},      {0x5400, SCHEME_CHARACTER_OLD},
        {0x5500, SCHEME_CHARACTER},      {0x5600, SCHEME_CHARACTER_OLD},
        {0x6000, SCHEME_CHARACTER},      {0x6400, SCHEME_CHARACTER_OLD},
        {0x6500, SCHEME_CHARACTER},      {0x6600, SCHEME_CHARACTER_OLD},
        {0x7000, SCHEME_MONSTER},        {0x8000, SCHEME_LAYERED},
        {0x9000, SCHEME_LARGE},          {0xA000, SCHEME_LARGE16},
        {0xB000, SCHEME_AMBIENT_STATIC}, {0xC000, SCHEME_AMBIENT},
        {0xD000, SCHEME_FLYING},         {0xE000, SCHEME_ICEWIND},
    };
    /* For each x, how many of the slots 7xy0 to 7xyF are old monsters. */
    static const uint8_t old_monsters[16] = {2, 2, 4, 0, 3, 2, 16, 3, 16, 5, 5, 7, 2, 16, 2, 0};
    size_t row = COUNT_OF(ranges) - 1;
    while (ranges[row].first > number)
        row--;
    bool is_old =
        ranges[row].scheme == SCHEME_MONSTER && (number & 15) < old_monsters[number >> 8 & 15];
    return &schemes[is_old ? SCHEME_MONSTER_OLD : ranges[row].scheme];
}

const char *scheme_depths(const Scheme *scheme, unsigned side)
{
    return scheme->depths ? scheme->depths[side] : "SBWG";
}

const char *scheme_part_name(const Scheme *scheme, unsigned part)
{
    static const char *const digits[MOST_PARTS] = {"1", "2", "3", "4", "5", "6", "7", "8", "9"};
    return (scheme->part_names ? scheme->part_names : digits)[part];
}

/* `single` has room for one letter. */
static const char *meaning_of(char letter, const Spelling *spelling, char *single)
{
    switch (letter) {
    case 'p':
        return spelling->prefix;
    case 'r':
        return spelling->prefix + (*spelling->prefix != 0);
    case 'q':
        return spelling->part;
    case 'w':
        return spelling->code ? spelling->code : "";
    case 'c':
        *single = *spelling->prefix;
        return single;
    case 'd':
        *single = (char)('0' + spelling->side);
        return single;
    default:
        *single = letter;
        return single;
    }
}

static Name spell(const char *pattern, Spelling spelling, Name (*intern)(const char *))
{
    char name[LONGEST_NAME + sizeof "E.BAM"], single[2] = {0};
    size_t length = 0;
    for (; *pattern && *pattern != ' '; pattern++) {
        for (const char *at = meaning_of(*pattern, &spelling, single); *at; at++) {
            if (length == LONGEST_NAME)
                return NULL;
            name[length++] = *at;
        }
    }
    if (spelling.e_file)
        name[length++] = 'E';
    memcpy(name + length, ".BAM", sizeof ".BAM");
    return intern(name);
}

Name spell_file(const char *pattern, Spelling spelling)
{
    return spell(pattern, spelling, name_if_known);
}

Name spell_new_file(const char *pattern, Spelling spelling)
{
    return spell(pattern, spelling, name_of);
}
