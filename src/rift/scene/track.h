/* What a clip does to one node: an evaluator, or the interpolator of older files. */
#pragma once

#include "rift/format/curve.h"
#include "rift/format/nif.h"

#define NO_HANDLE 0xFFFFU /* in place of where a spline's points begin */

/* The parts of a transform, as places in an array and as bits. */
enum { PLACE_TRANSLATION, PLACE_ROTATION, PLACE_SCALE, PART_COUNT };

typedef enum {
    PART_TRANSLATION = 1 << PLACE_TRANSLATION,
    PART_ROTATION = 1 << PLACE_ROTATION,
    PART_SCALE = 1 << PLACE_SCALE,
    ALL_PARTS = PART_TRANSLATION | PART_ROTATION | PART_SCALE,
} TransformPart;

/* What a clip stores for each. */
extern const ValueKind part_values[PART_COUNT];

typedef enum { TRACK_UNKNOWN, TRACK_TRANSFORM, TRACK_VISIBILITY } TrackKind;

typedef struct {
    Bytes node;
    TrackKind kind;
    Transform pose;
    unsigned posed; /* the TransformParts that `pose` sets */
    Curve translation, scale, visibility;
    Rotation rotation;
    bool hides; /* when `visibility` has no keys */
    int32_t block;
    size_t link_at; /* where in the file its sequence refers to that block */
} ClipTrack;

/* Evaluators name their own target. Interpolators get it from their sequence. */
typedef struct {
    Bytes node, controller;
} TrackTarget;

/* A block that is of no use to us gives TRACK_UNKNOWN. */
bool track_read(const Nif *nif, int32_t block, TrackTarget target, ClipTrack *track, Error *error);
/* The curve of one part; for a rotation by angles, the first of three. Borrowed. */
Curve *track_curve(ClipTrack *track, size_t part);
/* The TransformParts for which it has a curve, and those for which it has a curve or a pose. */
unsigned track_curved_parts(const ClipTrack *track);
unsigned track_parts(const ClipTrack *track);
/* Each part comes from its curve, else from the pose, else stays as it is in `transform`. */
void track_apply(const ClipTrack *track, float time, Transform *transform);
bool track_shows(const ClipTrack *track, float time);
/* `base` with some TransformParts taken from `other`. */
Transform transform_with(Transform base, Transform other, unsigned parts);
