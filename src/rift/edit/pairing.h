/* The glTF that we serve beside one that was saved over it: which nodes are the same, and how the
 * other program has turned their axes. The served nodes have the numbers of the model's. */
#pragma once

#include "rift/gltf/motion.h"

typedef struct {
    const MotionNode *served;
    const MotionNode *saved_mesh; /* in place of `saved`, since no change to a mesh is taken */
    const MotionNode *saved;      /* NULL for a mesh, and for a node that the saved file lacks */
    Quaternion turn, parent_turn; /* from the saved axes to the model's */
    float unit;                   /* the model's size, in the units that this node is moved in */
    float largest_scale;          /* that it is served with, as the length of the three */
} NodePair;

/* An object, which borrows both motions. */
typedef struct {
    NodePair *pairs; /* for each node of the model */
    size_t count;
    const char **strangers; /* the names of the saved nodes that we did not serve */
    size_t stranger_count;
} Pairing;

/* Fails unless the saved file has some of the model's nodes, each under its own parent. */
Pairing *pairing_new(const Rig *rig, const GltfMotion *served, const GltfMotion *saved,
                     Error *error);
/* Where the saved file has a node, in the model's axes. */
Transform pair_saved_at(const NodePair *pair, float seconds);

/* For each part: a share of the model's size, degrees, and a share of the scale. */
typedef struct {
    float of[PART_COUNT];
} Differences;

Differences pair_differences(const NodePair *pair, Transform a, Transform b);
/* The TransformParts whose difference is over its limit. */
unsigned parts_beyond(Differences differences, const Differences *limits);
/* Those that differ by more than a way through another program explains. */
unsigned pair_changed_parts(const NodePair *pair, Transform a, Transform b);
