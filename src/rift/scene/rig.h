/* A model together with a clip: where each node is, and whether it shows, at any moment. */
#pragma once

#include "clip.h"
#include "model.h"

typedef struct {
    const ClipTrack *transform, *visibility; /* either may be NULL */
} NodeTracks;

/* An object, which holds both. */
typedef struct {
    const RiftModel *model;
    const Clip *clip;   /* NULL for the model as it is stored */
    NodeTracks *tracks; /* for each node */
} Rig;

/* With no model, the nodes are those that the clip moves, with no parents. */
Rig *rig_new(const RiftModel *model, const Clip *clip);
float rig_seconds(const Rig *rig);
/* A node's place in its parent. */
Transform rig_transform(const Rig *rig, uint32_t node, float seconds);
/* Whether a mesh shows, which takes that all its ancestors do. */
bool rig_shows(const Rig *rig, const Mesh *mesh, float seconds);
