#include "rig.h"

static RiftModel *model_of_clip(const Clip *clip)
{
    RiftModel *model = model_new();
    for (size_t i = 0; i < clip->track_count; i++) {
        const ClipTrack *track = &clip->tracks[i];
        if (track->kind == TRACK_TRANSFORM && track->node.size &&
            model_find(model, track->node) == NO_NODE)
            model_add_node(
                model,
                (ModelNode){.name = track->node, .parent = NO_NODE, .transform = NO_TRANSFORM});
    }
    return model;
}

Rig *rig_new(const RiftModel *model, const Clip *clip)
{
    Rig *rig = NEW(Rig);
    rig->clip = object_adopt(rig, hold(clip));
    rig->model = object_adopt(rig, model ? hold(model) : model_of_clip(clip));
    rig->tracks = object_alloc(rig, rig->model->node_count, sizeof *rig->tracks);
    /* Backwards, so that the first of two tracks for one node wins. */
    for (size_t i = clip ? clip->track_count : 0; i-- > 0;) {
        const ClipTrack *track = &clip->tracks[i];
        uint32_t node = model_find(rig->model, track->node);
        if (node != NO_NODE && track->kind == TRACK_TRANSFORM)
            rig->tracks[node].transform = track;
        else if (node != NO_NODE)
            rig->tracks[node].visibility = track;
    }
    return rig;
}

float rig_seconds(const Rig *rig)
{
    return rig->clip ? clip_seconds(rig->clip) : 0;
}

Transform rig_transform(const Rig *rig, uint32_t node, float seconds)
{
    Transform transform = rig->model->nodes[node].transform;
    if (rig->tracks[node].transform)
        track_apply(rig->tracks[node].transform, clip_time(rig->clip, seconds), &transform);
    return transform;
}

bool rig_shows(const Rig *rig, const Mesh *mesh, float seconds)
{
    const ModelNode *nodes = rig->model->nodes;
    for (uint32_t node = mesh->node; node != NO_NODE; node = nodes[node].parent) {
        const ClipTrack *track = rig->tracks[node].visibility;
        if (track ? !track_shows(track, clip_time(rig->clip, seconds)) : nodes[node].hidden)
            return false;
    }
    return !mesh->replaced;
}
