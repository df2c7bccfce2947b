/* From the columns of a mesh's streams to plain vertices and triangles. */
#pragma once

#include "data_stream.h"
#include "model.h"

typedef enum {
    ATTRIBUTE_CORNERS,
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_BONES,
    ATTRIBUTE_WEIGHTS,
    ATTRIBUTE_PALETTE,
    ATTRIBUTE_UV, /* one for each MapRole */
    ATTRIBUTE_COUNT = ATTRIBUTE_UV + MAP_COUNT,
} Attribute;

/* The others are lines and points. */
typedef enum { PRIMITIVE_TRIANGLES = 0, PRIMITIVE_STRIP = 1, PRIMITIVE_QUADS = 4 } Primitive;

bool primitive_has_area(uint32_t primitive);
/* Adds a submesh to a mesh that has its bones, unless there are no triangles. There is a column for
 * each Attribute. */
bool submesh_add(RiftModel *model, Mesh *mesh, const NifColumn *columns, Primitive primitive,
                 Error *error);
