#include "root_entries.h"

#include "infinity/creature/roster.h"
#include "infinity/individuals/individuals.h"
#include "infinity/view/catalogue.h"

#include <stdlib.h>
#include <string.h>

#define SLOT_DIGITS 4

bool infinity_list_root(Tree *tree, Listing *listing, Error *error)
{
    Node folder;
    Answer answer = find_individuals_folder(tree, &folder, error);
    if (answer == FOUND)
        listing_add(listing, INDIVIDUALS_FOLDER, folder);
    return answer != UNREADABLE;
}

static Answer find_slot(Tree *tree, const char *name, Node *found, Error *error)
{
    if (strlen(name) != SLOT_DIGITS || strspn(name, HEX_DIGITS) != SLOT_DIGITS)
        return ABSENT;
    const Catalogue *catalogue = tree_catalogue(tree, error);
    if (!catalogue)
        return UNREADABLE;
    const SlotArt *art = roster_art(catalogue->detail, (uint32_t)strtoul(name, NULL, 16));
    if (!art)
        return ABSENT;
    *found = creature_link_to(creature_of_body(catalogue, slot_art_body(art, 1)));
    return FOUND;
}

Answer infinity_lookup_root(Tree *tree, const char *name, Node *found, Error *error)
{
    if (strcmp(name, INDIVIDUALS_FOLDER) == 0)
        return find_individuals_folder(tree, found, error);
    return find_slot(tree, name, found, error);
}
