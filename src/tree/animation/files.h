/* The two kinds of file that show a reel. Their nodes are what reel_of takes. */
#pragma once

#include "creaturefs/tree/node.h"

extern const NodeKind aseprite_file, sheet_file;

/* `sides` is the action's listing. ABSENT if it has nothing for a sheet, or too much, which is
 * logged. */
Answer find_sheet(Tree *tree, const Node *action, const Listing *sides, Node *found, Error *error);
