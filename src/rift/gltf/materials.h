/* The materials of a glTF, with their textures as PNGs inside the file. */
#pragma once

#include "creaturefs/base/cache.h"
#include "glb.h"
#include "rift/scene/model.h"

typedef struct Materials Materials;

/* Borrows both. */
Materials *materials_new(Glb *glb, Cache *cache);
/* Adds the material of one of the model's meshes. Meshes with the same picture share it. */
bool materials_add(Materials *materials, const RiftModel *model, const Mesh *mesh,
                   json_int_t *index, Error *error);
