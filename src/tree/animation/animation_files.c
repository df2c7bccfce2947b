#include "creaturefs/tree/animation_files.h"

#include "files.h"
#include "reel.h"

#include "creaturefs/tree/tree.h"

#include <string.h>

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
        if (store_setting(tree->store, SHEETS_OPTION))
            listing_add(listing, SHEET_NAME,
                        (Node){&sheet_file, action->key, .index = REEL_OF_ACTION});
        break;
    }
    return true;
}

Answer look_up_sheet(Tree *tree, const Node *action, const char *name, Node *found, Error *error)
{
    if (strcmp(name, SHEET_NAME) != 0)
        return ABSENT;
    Answer answer = tree_lookup(tree, action, ASEPRITE_NAME, found, error);
    if (answer == FOUND)
        found->kind = &sheet_file;
    return answer;
}

Answer find_body_file(Tree *tree, const Key *creature, Node *found, Error *error)
{
    if (!tree->game->find_animation)
        return ABSENT;
    *found = (Node){&aseprite_file, *creature, .index = REEL_OF_BODY};
    SCOPED Reel *reel = reel_of(tree, found, error);
    return reel ? FOUND : error_answer(error);
}
