#include "roster.h"

#include "creaturefs/base/hash.h"

#define FLAG_DIGITS 16

static uint64_t key_for(const Scheme *scheme, Name prefix)
{
    return hash_pointer(hash_pointer(0, scheme), prefix);
}

Roster *roster_new(void)
{
    Roster *roster = NEW(Roster);
    roster->by_scheme_and_prefix = object_adopt(roster, map_new());
    roster->by_slot = object_adopt(roster, map_new());
    roster->owners = object_adopt(roster, map_new());
    roster->layered = object_adopt(roster, map_new());
    return roster;
}

Body *roster_find(const Roster *roster, const Scheme *scheme, Name prefix)
{
    return map_get(roster->by_scheme_and_prefix, key_for(scheme, prefix));
}

void roster_add(Roster *roster, Body *body)
{
    body->place = roster->count;
    APPEND(roster, roster->bodies, roster->count) = object_adopt(roster, hold(body));
    map_put(roster->by_scheme_and_prefix, key_for(body->scheme, body->art.prefix), body);
    const FileSet *files = body->art.files;
    for (size_t i = 0; i < files->count; i++)
        if (!map_get(roster->owners, key_of(files->names[i])))
            map_put(roster->owners, key_of(files->names[i]), body);
}

bool roster_explains(const Roster *roster, Name file)
{
    return map_get(roster->owners, key_of(file)) || map_get(roster->layered, key_of(file));
}

Colouring roster_colouring(const Roster *roster, Name file)
{
    const Body *owner = map_get(roster->owners, key_of(file));
    return owner ? owner->colouring : (Colouring){.has_shadow = roster_explains(roster, file)};
}

static bool is_planescape_section(const IeSlot *slot)
{
    return slot->scheme->family == 0xF && slot->number < 0x1000;
}

/* Planescape's own tables number their slots from 0, and all else adds one of these. */
static const int planescape_offsets[] = {0x6000, 0xE000, 0xF000};

/* How many numbers stand for a slot. */
static size_t count_numbers(const IeSlot *slot)
{
    if (slot->number == SLOT_UNSET)
        return 0;
    if (is_planescape_section(slot))
        return COUNT_OF(planescape_offsets);
    return slot->has_flag_digit ? FLAG_DIGITS : 1;
}

static int nth_number(const IeSlot *slot, size_t nth)
{
    return slot->number + (is_planescape_section(slot) ? planescape_offsets[nth] : (int)nth);
}

int roster_listed_number(const Roster *roster, const IeSlot *slot)
{
    for (size_t i = 0; i < count_numbers(slot); i++) {
        int number = nth_number(slot, i);
        if (ids_find(roster->animations, (uint32_t)number) ||
            ids_find(roster->sounds, (uint32_t)number))
            return number;
    }
    return SLOT_UNSET;
}

static void put_art(Roster *roster, int number, const SlotArt *art)
{
    if (!roster_art(roster, (uint32_t)number))
        map_put(roster->by_slot, (uint32_t)number, art);
}

void roster_add_art(Roster *roster, const SlotArt *art)
{
    if (!slot_art_body(art, 1) || art->slot->number == SLOT_UNSET)
        return;
    SlotArt *kept = object_alloc(roster, 1, sizeof *kept);
    *kept = *art;
    object_adopt(roster, hold(art->slot));
    put_art(roster, art->slot->number, kept);
    for (size_t i = 0; i < count_numbers(art->slot); i++)
        put_art(roster, nth_number(art->slot, i), kept);
}

const SlotArt *roster_art(const Roster *roster, uint32_t number)
{
    return map_get(roster->by_slot, number);
}

const SlotArt *roster_art_drawn_for(const Roster *roster, uint32_t number)
{
    const SlotArt *art = roster_art(roster, number);
    for (size_t i = roster->avatars ? roster->avatars->count : 0; !art && i--;) {
        uint32_t row = (uint32_t)roster->avatars->items[i]->number;
        if (row <= number)
            return roster_art(roster, row);
    }
    return art;
}

const Body *slot_art_body(const SlotArt *art, unsigned armour)
{
    const Body *body = NULL;
    for (unsigned level = 1; level <= MOST_ARMOUR_LEVELS; level++)
        if (art->bodies[level - 1] && (!body || level <= armour))
            body = art->bodies[level - 1];
    return body;
}
