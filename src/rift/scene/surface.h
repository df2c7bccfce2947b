/* What a mesh looks like: the pictures that it may wear, its colour, and where it is cut out. */
#pragma once

#include "creaturefs/base/map.h"
#include "rift/format/nif.h"
#include "rift/texture/texture.h"

/* A mesh wears the first of these that yields pixels. RIFT binds its textures as shader maps.
 * Civilization IV has a team colour as the base, and the picture as a decal. */
typedef enum { MAP_SHADER, MAP_BASE, MAP_DECAL, MAP_COUNT } MapRole;

typedef struct {
    Bytes name;              /* of a file, without folders; only a label if it is `embedded` */
    const Texture *embedded; /* or NULL */
    const Error *fault;      /* why the model's own blocks give no picture, or NULL */
    uint32_t uv_set;
    bool repeats[2]; /* along u and v */
} SurfaceMap;

typedef struct {
    SurfaceMap maps[MAP_COUNT];
    Bytes material;
    Colour colour;       /* of its material; transparent if it has none */
    uint8_t least_alpha; /* what is fainter in its texture is cut out */
    bool blends;         /* and it would be translucent, where that can be shown */
    bool scrolls;
    float scroll_rate[2]; /* in widths and heights of the texture a second */
} Surface;

/* Block numbers. A property holds for its node and all below, until another of its type does. */
typedef struct {
    int32_t texturing, material, alpha;
} Properties;

#define NO_PROPERTIES                                                                              \
    {                                                                                              \
        -1, -1, -1                                                                                 \
    }

typedef struct {
    const Nif *nif;
    void *owner;   /* of embedded textures and of faults */
    Map *embedded; /* what each block of pixels gave, so that meshes share it */
} SurfaceReader;

/* `blocks` are a node's references to properties. */
void properties_update(Properties *properties, const Nif *nif, Reader blocks);
/* `extras` are the mesh's references to extra data. Damage becomes a map's `fault`. */
Surface surface_read(SurfaceReader *surfaces, Properties properties, Reader extras);
void surface_name_material(Surface *surface, Bytes name);

static inline bool map_is_in_file(const SurfaceMap *map)
{
    return map->name.size && !map->embedded && !map->fault;
}

static inline bool map_is_empty(const SurfaceMap *map)
{
    return !map->name.size && !map->embedded && !map->fault;
}
