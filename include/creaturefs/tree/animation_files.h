/* animation.aseprite and sheet.png: the files that hold whole animations. */
#pragma once

#include "creaturefs/tree/node.h"

#define ASEPRITE_NAME "animation.aseprite"
#define SHEET_NAME "sheet.png"
/* The -o option that lists sheets. */
#define SHEETS_OPTION "sheets"

/* For the folder of an action of a creature's body. Its `list` calls the first after it has added
 * the orientations, and the second is its `lookup`. */
bool list_animation_files(Tree *tree, const Node *action, Listing *listing, Error *error);
Answer look_up_sheet(Tree *tree, const Node *action, const char *name, Node *found, Error *error);

/* The Aseprite file of a creature's whole body. Finding it measures all the body's animations. */
Answer find_body_file(Tree *tree, const Key *creature, Node *found, Error *error);
