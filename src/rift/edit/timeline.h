/* The times of a saved animation: its frames, and how long the clip should last. */
#pragma once

#include "pairing.h"

typedef struct {
    GlbAccessor frames; /* the times of the channel with the most keys; none if no node moves */
    /* The program wrote down the motion at each frame, and so says nothing of what lies between. */
    bool is_baked;
    float end;     /* its last key */
    float seconds; /* `end`, or the old length if they differ only by rounding to a frame */
} Timeline;

Timeline timeline_of(const Pairing *pairing, float old_seconds);
