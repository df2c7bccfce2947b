/* The nodes of a glTF file and how one of its animations moves them. Meshes are not read. */
#pragma once

#include "glb_read.h"
#include "rift/scene/rig.h"

typedef enum { KEYS_LINEAR, KEYS_STEP, KEYS_CUBIC } KeyStyle;

/* Its times rise from 0 or later, and all its numbers are usable. With no times there is none. */
typedef struct {
    GlbAccessor times, values;
    KeyStyle style;
} Channel;

typedef struct {
    const char *name;
    uint32_t parent; /* or NO_NODE. Following parents may lead in a circle. */
    Transform rest;
    bool has_mesh, is_joint;
    Matrix *from_skin; /* its inverse bind matrix in the last skin that gives one, or NULL */
    Channel channels[PART_COUNT];
} MotionNode;

/* An object, which borrows the bytes that it was read from. */
typedef struct {
    MotionNode *nodes;
    size_t node_count;
    size_t animation_count;
    const char *animation; /* the name of the one that was read */
} GltfMotion;

/* Of several animations, the one that is called `title` is read. */
GltfMotion *motion_read(Bytes glb, const char *title, Error *error);

static inline float key_time(const GlbAccessor *times, size_t key)
{
    return glb_number(times, key, 0);
}

/* The last key at or before a time, or else the first. */
size_t key_before(const GlbAccessor *times, float seconds);

/* glTF turns at an even pace between two keys. Blender joins the four numbers by straight lines. */
typedef enum { TURN_EVENLY, TURN_AS_BLENDER } TurnStyle;

/* A node's place in its parent. */
Transform motion_at(const MotionNode *node, float seconds, TurnStyle style);
bool motion_moves(const MotionNode *node);
