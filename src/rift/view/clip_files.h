/* The files in an action's folder: sequence.nif, triggers.bin, sequence.ini and sequence.glb. */
#pragma once

#include "creaturefs/tree/node.h"

extern const NodeKind clip_file, triggers_file, clip_ini_file, clip_gltf_file;
