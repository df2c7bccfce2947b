/* The two kinds of file that show a reel. Their nodes are what reel_of takes. */
#pragma once

#include "creaturefs/tree/node.h"

extern const NodeKind aseprite_file, sheet_file;
