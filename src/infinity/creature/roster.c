#include "roster.h"

#include "creaturefs/base/hash.h"

static uint64_t key_for(const Scheme *scheme, Name prefix)
{
    return hash_pointer(hash_pointer(0, scheme), prefix);
}

Roster *roster_new(void)
{
    Roster *roster = NEW(Roster);
    roster->by_scheme_and_prefix = object_adopt(roster, map_new());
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

int roster_listed_number(const Roster *roster, const IeSlot *slot)
{
    static const int planescape_offsets[] = {0x6000, 0xE000, 0xF000};
    bool is_section = slot->scheme->family == 0xF && slot->number < 0x1000;
    size_t count = is_section ? COUNT_OF(planescape_offsets) : slot->has_flag_digit ? 16 : 1;
    for (size_t i = 0; slot->number != SLOT_UNSET && i < count; i++) {
        int number = slot->number + (is_section ? planescape_offsets[i] : (int)i);
        if (ids_find(roster->animations, (uint32_t)number) ||
            ids_find(roster->sounds, (uint32_t)number))
            return number;
    }
    return SLOT_UNSET;
}
