/* A model: a tree of nodes, and the meshes that hang on them or are skinned to them. */
#pragma once

#include "creaturefs/base/map.h"
#include "rift/format/geometry.h"
#include "surface.h"

#define NO_NODE UINT32_MAX
#define INFLUENCES 4

typedef struct {
    Bytes name;
    uint32_t parent; /* an earlier node, or NO_NODE */
    Transform transform;
    const Matrix *sheared; /* its exact placement, if `transform` can only come near it */
    bool hidden, is_mesh;
} ModelNode;

typedef struct {
    Vector position, normal;
    float uvs[MAP_COUNT][2]; /* for each map of its mesh */
    /* Of a skinned mesh: different bones, with weights that add up to 1. The rest are all 0. */
    uint16_t bones[INFLUENCES];
    float weights[INFLUENCES];
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t *corners; /* three for each triangle */
    size_t vertex_count, corner_count;
    bool has_normals, has_uvs[MAP_COUNT];
} Submesh;

typedef struct {
    uint32_t node;
    Matrix from_skin;
} Bone;

typedef struct {
    uint32_t node;
    Submesh *submeshes; /* at least one, and none is empty */
    size_t submesh_count;
    Bone *bones; /* none for a rigid mesh */
    size_t bone_count;
    Surface surface;
    const Texture *texture; /* NULL in a model as it is read, which knows no other file */
    MapRole worn;           /* the map that gave the texture */
    bool grafted;           /* it came from a part */
    bool replaced;          /* a part stands in for it */
} Mesh;

/* An object, which holds the content. */
typedef struct {
    ModelNode *nodes;
    size_t node_count;
    Mesh *meshes;
    size_t mesh_count;
    size_t element_count; /* vertices, triangles and bones: what posing it once costs */
    Map *by_name;
} RiftModel;

RiftModel *model_new(void);
/* A model with the same nodes and meshes, which holds this one. */
RiftModel *model_copy(const RiftModel *model);
/* Fails with ENOTSUP for a sound NIF that holds no model of a kind that we know. */
RiftModel *model_read(const Blob *content, Error *error);
uint32_t model_add_node(RiftModel *model, ModelNode node);
/* The first node of that name, or NO_NODE. */
uint32_t model_find(const RiftModel *model, Bytes name);
/* Counts more elements, and fails if that makes too many. */
bool model_count_elements(RiftModel *model, uint64_t elements, Error *error);
