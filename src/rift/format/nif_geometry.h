/* The blocks that hold a NiTriShape's or a NiTriStrips' vertices and skin. Each function steps over
 * what it reads, and its results point into the file. An array that is left out is empty. */
#pragma once

#include "nif_block.h"

/* A rotation, a translation and a scale. */
#define PLACEMENT_SIZE 52

/* Corners are u16. With no strips they come in threes. */
typedef struct {
    Bytes strip_lengths, corners;
} NifFaces;

typedef struct {
    size_t vertex_count, uv_set_count;
    Bytes positions, normals, uv_sets;
    NifFaces faces;
} NifShapeData;

/* A NiTriShapeData goes on with groups of vertices that lie in one place, which are not read. */
NifShapeData nif_read_shape_data(Reader *reader, bool has_strips);

typedef struct {
    size_t bone_count;
    bool has_weights;
} NifSkinHead;

typedef struct {
    Bytes placement; /* from the skin to the bone */
    Bytes weights;   /* a u16 vertex and an f32 each */
} NifSkinBone;

/* NiSkinData is a head and then its bones. */
NifSkinHead nif_read_skin_head(Reader *reader);
NifSkinBone nif_read_skin_bone(Reader *reader, NifSkinHead head);

typedef struct {
    size_t vertex_count, weights_per_vertex;
    Bytes bones, vertices; /* u16: the skin's and the shape's numbers for its own */
    Bytes weights;         /* f32 */
    Bytes weight_bones;    /* u8 */
    NifFaces faces;
} NifSkinPart;

/* NiSkinPartition is a u32 count of these. */
NifSkinPart nif_read_skin_part(Reader *reader);
