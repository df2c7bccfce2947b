/* A rig at one moment: its vertices in the world, with y up and the creature on the spot. */
#pragma once

#include "rift/scene/rig.h"

typedef struct Posture Posture;

/* Borrows the rig. */
Posture *posture_new(const Rig *rig, UpAxis up, float seconds);
const Matrix *posture_world(const Posture *posture, uint32_t node); /* borrowed */
/* Makes `mesh` the one whose vertices the next two functions place. */
void posture_select(Posture *posture, const Mesh *mesh);
Vector posture_position(const Posture *posture, const Vertex *vertex);
/* Not of unit length. */
Vector posture_normal(const Posture *posture, const Vertex *vertex);
