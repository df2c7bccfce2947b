/* NiMesh and its skinning modifier. */
#pragma once

#include "model.h"

/* Reads the rest of a NiMesh into a mesh that has its surface. The model owns what is added. */
bool mesh_read(RiftModel *model, const Nif *nif, Reader *reader, Mesh *mesh, Error *error);

/* Gives a mesh a bone for each reference. Their `node` is left as a block number. */
bool mesh_set_bones(RiftModel *model, Mesh *mesh, Reader blocks, Error *error);
/* Reads the way from the skin to one of them. */
bool mesh_bind_bone(Mesh *mesh, size_t bone, Reader *placement, Error *error);

/* A rotation, a translation and a scale. Nodes and skins differ in which of the first two leads. */
Matrix read_placement(Reader *reader, bool translation_first);
