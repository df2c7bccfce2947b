#include "creaturefs/tree/node.h"

/* Smaller listings are searched from the start. */
#define INDEXED_LISTING 48

static const Entry *find_entry(const Listing *listing, Name name)
{
    if (listing->by_name)
        return map_get(listing->by_name, key_of(name));
    for (size_t i = 0; i < listing->count; i++)
        if (listing->entries[i].name == name)
            return &listing->entries[i];
    return NULL;
}

const Entry *listing_find(const Listing *listing, const char *name)
{
    return find_entry(listing, name_if_known(name));
}

void listing_add(Listing *listing, const char *name, Node node)
{
    Name interned = name_of(name);
    if (!*name || find_entry(listing, interned))
        return;
    uintptr_t place = (uintptr_t)listing->entries;
    APPEND(listing, listing->entries, listing->count) = (Entry){interned, node};
    if (listing->count < INDEXED_LISTING)
        return;
    if (!listing->by_name)
        listing->by_name = object_adopt(listing, map_new());
    bool moved = place != (uintptr_t)listing->entries;
    for (size_t i = moved ? 0 : map_count(listing->by_name); i < listing->count; i++)
        map_put(listing->by_name, key_of(listing->entries[i].name), &listing->entries[i]);
}
