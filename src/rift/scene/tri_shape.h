/* NiTriShape and NiTriStrips, the meshes of Gamebryo before NiMesh, and their skins. */
#pragma once

#include "model.h"

/* Reads the rest of either into a mesh that has its surface. The model owns what is added. */
bool tri_shape_read(RiftModel *model, const Nif *nif, Reader *reader, Mesh *mesh, Error *error);
