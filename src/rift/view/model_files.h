/* The files in a creature's folder: model.nif and model.glb. */
#pragma once

#include "creaturefs/tree/node.h"

extern const NodeKind model_file, model_gltf_file;

/* Refuses a save of a model or a clip unless its content is one whole NIF. */
bool check_saved_nif(Save *save, Error *error);
