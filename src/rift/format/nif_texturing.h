/* The blocks that say which pictures a mesh wears, and those that hold pixels. Each function steps
 * over what it reads, and its results point into the file. */
#pragma once

#include "nif_block.h"

/* Properties had a field for each setting before they packed them into flags. */
#define NIF_LAST_UNPACKED NIF_VERSION(20, 0, 0, 5)
#define MOST_SHADER_MAPS 64
#define PIXEL_CHANNELS 4

typedef struct {
    int32_t source; /* a NiSourceTexture; -1 for an empty place */
    uint32_t uv_set;
    bool repeats[2]; /* along u and v */
} NifMap;

typedef struct {
    NifMap base, decal, shader_maps[MOST_SHADER_MAPS];
    size_t shader_map_count;
} NifTexturing;

typedef struct {
    uint32_t kind, width, height; /* of the largest level */
    size_t bytes_per_pixel;

    struct {
        uint32_t meaning;
        uint8_t bits;
    } channels[PIXEL_CHANNELS]; /* from the lowest bits up */

    int32_t palette;
    Bytes data; /* from the largest level on */
} NifPixels;

/* Steps over the name, the extra data and the controller that properties and textures begin with.
 */
void nif_skip_head(const Nif *nif, Reader *reader);
/* NiTexturingProperty. */
void nif_read_texturing(const Nif *nif, Reader *reader, NifTexturing *texturing);
/* NiPixelData or, if `is_persistent`, NiPersistentSrcTextureRendererData. */
NifPixels nif_read_pixels(const Nif *nif, Reader *reader, bool is_persistent);
