/* Writing new tracks into a clip's NIF, in the version that it has. */
#pragma once

#include "rift/scene/clip.h"

typedef struct {
    Bytes node;
    const ClipTrack *old; /* what it replaces, whose pose is kept; NULL if the node had no track */
    /* Compressed splines with as many points each, which are to run for the whole clip. */
    const ClipTrack *curves;
} TrackEdit;

/* The whole file with these tracks, and lasting for `duration`. Other blocks keep their bytes. */
Blob *clip_write(const Clip *clip, const TrackEdit *edits, size_t count, float duration,
                 Error *error);
