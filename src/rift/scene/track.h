/* What a clip does to one node: an evaluator, or the interpolator of older files. */
#pragma once

#include "rift/format/curve.h"
#include "rift/format/nif.h"

typedef enum { PART_TRANSLATION = 1, PART_ROTATION = 2, PART_SCALE = 4 } TransformPart;

typedef enum { TRACK_UNKNOWN, TRACK_TRANSFORM, TRACK_VISIBILITY } TrackKind;

typedef struct {
    Bytes node;
    TrackKind kind;
    Transform pose;
    unsigned posed; /* the TransformParts that `pose` sets */
    Curve translation, scale, visibility;
    Rotation rotation;
    bool hides; /* when `visibility` has no keys */
} ClipTrack;

/* Evaluators name their own target. Interpolators get it from their sequence. */
typedef struct {
    Bytes node, controller;
} TrackTarget;

/* A block that is of no use to us gives TRACK_UNKNOWN. */
bool track_read(const Nif *nif, int32_t block, TrackTarget target, ClipTrack *track, Error *error);
/* The TransformParts for which it has a curve or a pose. */
unsigned track_parts(const ClipTrack *track);
/* Each part comes from its curve, else from the pose, else stays as it is in `transform`. */
void track_apply(const ClipTrack *track, float time, Transform *transform);
bool track_shows(const ClipTrack *track, float time);
