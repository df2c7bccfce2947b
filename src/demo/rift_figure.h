/* The invented creature of the RIFT demo: a horned sentinel, and armour to graft onto it.
 * It stands on y = 0 and faces +z, so its left is +x. */
#pragma once

#include "creaturefs/base/blob.h"

typedef enum {
    JOINT_ROOT,
    JOINT_HIPS,
    JOINT_CHEST,
    JOINT_HEAD,
    JOINT_TAIL,
    JOINT_TAIL_TIP,
    JOINT_LEFT_ARM,
    JOINT_LEFT_FOREARM,
    JOINT_RIGHT_ARM,
    JOINT_RIGHT_FOREARM,
    JOINT_RIGHT_HAND,
    JOINT_LEFT_THIGH,
    JOINT_LEFT_SHIN,
    JOINT_RIGHT_THIGH,
    JOINT_RIGHT_SHIN,
    JOINT_STAFF,
    JOINT_COUNT,
} RiftJoint;

typedef struct {
    const char *name;
    RiftJoint parent; /* the root is its own */
    float place[3];   /* in the model; no joint is turned at rest */
} RiftBone;

extern const RiftBone rift_bones[JOINT_COUNT];

#define RIFT_STAFF_MESH "staff_GEO"
#define RIFT_TEXTURE_FILE "sentinel_c.dds"

typedef enum {
    RIFT_SKIN,
    RIFT_CLOTHES,
    RIFT_HORNS,
    RIFT_STAFF,
    RIFT_ARMOUR,
    RIFT_PIECE_COUNT
} RiftPiece;

typedef enum { RIFT_SENTINEL, RIFT_PAULDRONS } DemoModel;

typedef enum { RIFT_IDLE, RIFT_RUN, RIFT_WAVE, RIFT_DIE, RIFT_GUARD, RIFT_STRIKE } RiftMotion;

/* Each gives a whole NIF. */
Blob *rift_demo_model(DemoModel model);
Blob *rift_demo_clip(RiftMotion motion, const char *name);

Blob *rift_demo_texture(void);
/* Where in the texture a point of a piece lies, from 0 at one end to 1 at the other. */
float rift_texture_v(RiftPiece piece, float along);

/* A joint's place at rest, from its parent's. */
void rift_bone_offset(RiftJoint joint, float offset[3]);
void put_floats(Blob *out, const float *values, size_t count);
