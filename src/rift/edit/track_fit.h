/* A node's motion as a track of compressed splines, with no more points than it needs. */
#pragma once

#include "pairing.h"

/* Fitting wants this many samples, evenly spread from a clip's start to its end. */
size_t track_fit_samples(float seconds);

typedef struct {
    float place; /* from 0 at the clip's start to 1 at its end */
    bool is_key; /* the animator set it, so the curve should meet it */
    Transform transform;
} TrackSample;

/* An object. Its curves all have as many points, and run from time 0 to 1. */
typedef struct {
    ClipTrack track;
    bool misses_keys; /* by enough to be seen */
} FittedTrack;

/* Gives each of the TransformParts in `parts` a curve. The samples are in order. */
FittedTrack *track_fit(const NodePair *pair, unsigned parts, float seconds,
                       const TrackSample *samples, size_t count);
