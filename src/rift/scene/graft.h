/* Dressing a model: the meshes of a part go onto the bones of a base. */
#pragma once

#include "model.h"

/* A new model, which holds both. The words of `part_name` say which meshes of the base it hides. */
RiftModel *model_graft(const RiftModel *base, const RiftModel *part, const char *part_name,
                       Error *error);
