/* An action's sequence.glb: its model and clip for other programs, and the way back. */
#pragma once

#include "creaturefs/tree/node.h"

extern const NodeKind clip_gltf_file;
