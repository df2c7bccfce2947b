#include "creaturefs/tree/animation_files.h"

#include "files.h"
#include "reel.h"

#include "creaturefs/tree/tree.h"

#include <string.h>

static bool list_sheet(Tree *tree, const Node *action, Listing *listing, Error *error)
{
    Node sheet;
    Answer answer = find_sheet(tree, action, listing, &sheet, error);
    if (answer == FOUND)
        listing_add(listing, SHEET_NAME, sheet);
    return answer != UNREADABLE;
}

bool list_animation_files(Tree *tree, const Node *action, Listing *listing, Error *error)
{
    for (size_t i = 0; i < listing->count; i++) {
        SCOPED Sequence *sequence = NULL;
        Answer answer = find_reel_sequence(tree, &listing->entries[i].node, &sequence, error);
        if (answer == UNREADABLE)
            return false;
        if (answer != FOUND)
            continue;
        listing_add(listing, ASEPRITE_NAME,
                    (Node){&aseprite_file, action->key, .index = REEL_OF_ACTION});
        return !store_setting(tree->store, SHEETS_OPTION) ||
               list_sheet(tree, action, listing, error);
    }
    return true;
}

Answer look_up_sheet(Tree *tree, const Node *action, const char *name, Node *found, Error *error)
{
    if (strcmp(name, SHEET_NAME) != 0)
        return ABSENT;
    SCOPED Listing *sides = tree_list(tree, action, error);
    if (!sides)
        return UNREADABLE;
    return listing_find(sides, ASEPRITE_NAME) ? find_sheet(tree, action, sides, found, error)
                                              : ABSENT;
}

Answer find_body_file(Tree *tree, const Key *creature, Node *found, Error *error)
{
    if (!tree->game->find_animation)
        return ABSENT;
    *found = (Node){&aseprite_file, *creature, .index = REEL_OF_BODY};
    SCOPED Reel *reel = reel_of(tree, found, error);
    return reel ? FOUND : error_answer(error);
}
