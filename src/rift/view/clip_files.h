/* The stored files in an action's folder, sequence.nif and triggers.bin, and sequence.ini. */
#pragma once

#include "creaturefs/tree/node.h"

extern const NodeKind clip_file, triggers_file, clip_ini_file;
