/* From the columns of a mesh's streams to plain vertices and triangles. */
#pragma once

#include "data_stream.h"
#include "model.h"

typedef enum {
    ATTRIBUTE_CORNERS,
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_UV,
    ATTRIBUTE_BONES,
    ATTRIBUTE_WEIGHTS,
    ATTRIBUTE_PALETTE,
    ATTRIBUTE_COUNT,
} Attribute;

/* The others are lines and points. */
typedef enum { PRIMITIVE_TRIANGLES = 0, PRIMITIVE_STRIP = 1, PRIMITIVE_QUADS = 4 } Primitive;

bool primitive_has_area(uint32_t primitive);
/* There is a column for each Attribute. The model owns the result. */
bool submesh_decode(RiftModel *model, const NifColumn *columns, Primitive primitive,
                    size_t bone_count, Submesh *submesh, Error *error);
