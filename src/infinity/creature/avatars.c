#include "avatars.h"

#include "creaturefs/base/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN_SLOT, COLUMN_PREFIX, COLUMN_TYPE = 5, COLUMN_PALETTE = 7, COLUMN_SIZE };

/* The other types each stand for several schemes. */
static const struct {
    long type;
    SchemeId scheme;
} types[] = {
    {0, SCHEME_CHARACTER},  {1, SCHEME_TOWN_STATIC},   {4, SCHEME_MONSTER},
    {5, SCHEME_LARGE},      {6, SCHEME_CHARACTER_OLD}, {7, SCHEME_FLYING},
    {8, SCHEME_LARGE16},    {9, SCHEME_ICEWIND},       {11, SCHEME_QUADRANT},
    {12, SCHEME_MULTI},     {13, SCHEME_EFFECT},       {15, SCHEME_MONSTER},
    {16, SCHEME_ICEWIND},   {17, SCHEME_ANKHEG},       {19, SCHEME_MONSTER},
    {20, SCHEME_MULTI_NEW}, {21, SCHEME_MONSTER},      {22, SCHEME_ICEWIND},
};

static const Scheme *scheme_of_type(long type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return &schemes[types[i].scheme];
    return NULL;
}

static Name name_in(const Table *table, size_t row, size_t column)
{
    return name_of_resource(bytes_of_text(table_cell(table, row, column)));
}

static void read_size(IeSlot *slot, Name size)
{
    if (isalpha((unsigned char)*size)) {
        char generation = slot->scheme == &schemes[SCHEME_CHARACTER_OLD] ? 'P' : 'Q';
        slot->height = name_format("W%c%c", generation, *size);
    } else {
        slot->hides_weapons = 1;
        slot->wears_helmet = 0;
    }
}

static IeSlot *read_row(const Table *table, size_t row, int number)
{
    IeSlot *slot = slot_new(scheme_of_type(table_number(table, row, COLUMN_TYPE)), number);
    for (size_t level = 0; level < USUAL_ARMOUR_LEVELS; level++)
        slot->armour_prefixes[level] = name_in(table, row, COLUMN_PREFIX + level);
    slot->prefix = slot->armour_prefixes[0];
    Name palette = name_in(table, row, COLUMN_PALETTE);
    slot->false_colour = strcmp(palette, "0") == 0;
    if (isalpha((unsigned char)*palette))
        slot->palette = name_format("%s_%s", slot->prefix, palette);
    read_size(slot, name_in(table, row, COLUMN_SIZE));
    return slot;
}

static int compare_slots(const void *a, const void *b)
{
    return (*(IeSlot *const *)a)->number - (*(IeSlot *const *)b)->number;
}

IeSlots *avatars_slots(const Table *table)
{
    IeSlots *slots = NEW(IeSlots);
    SCOPED Map *seen = map_new();
    for (size_t row = 0; row < table->count; row++) {
        long number = table_number(table, row, COLUMN_SLOT);
        if (number < 0 || number > UINT16_MAX || map_get(seen, (uint64_t)number))
            continue;
        map_put(seen, (uint64_t)number, slots);
        APPEND(slots, slots->items, slots->count) =
            object_adopt(slots, read_row(table, row, (int)number));
    }
    if (slots->count)
        qsort(slots->items, slots->count, sizeof *slots->items, compare_slots);
    return slots;
}
