/* NiMesh and its skinning modifier. */
#pragma once

#include "model.h"

/* Reads the rest of a NiMesh whose node was the last to be added, and adds its triangles, if it has
 * any. Each bone's `node` is left as a block number. `extras` are its references to extra data. */
bool mesh_read(RiftModel *model, const Nif *nif, Reader *reader, Reader extras, Error *error);

/* A rotation, a translation and a scale. Nodes and skins differ in which of the first two leads. */
Matrix read_placement(Reader *reader, bool translation_first);
