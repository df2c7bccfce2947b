/* The files that RIFT adds to the tree. */
#pragma once

#include "creaturefs/tree/node.h"

/* In an action's folder. */
extern const NodeKind clip_file, triggers_file, clip_ini_file, clip_gltf_file;
/* In a creature's. */
extern const NodeKind model_file, model_gltf_file;
