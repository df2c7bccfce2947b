/* A clip: one sequence of a NIF, as tracks over time. */
#pragma once

#include "track.h"

typedef enum { CYCLE_LOOP, CYCLE_BACK_AND_FORTH, CYCLE_CLAMP } ClipCycle;

typedef struct {
    float time;
    Bytes text;
} TextKey;

/* Where a clip's sequence is, for writing it again. The offsets are in the file. */
typedef struct {
    Bytes file;
    int32_t block;
    size_t count_at, links_end; /* around the list of its tracks */
    size_t stop_at;             /* the time at which it ends */
} StoredSequence;

/* An object, which holds the content. */
typedef struct {
    Bytes name;
    float start, duration; /* in the time of its curves */
    float frequency;       /* how fast that time runs */
    ClipCycle cycle;
    /* The game takes this node's movement along some axes (bits 0 to 2) for the creature's own. */
    Bytes travelling_node;
    unsigned travel_axes;
    ClipTrack *tracks;
    size_t track_count, skipped_count;
    TextKey *text_keys;
    size_t text_key_count;
    StoredSequence stored;
} Clip;

/* `which` counts the roots that are sequences; past the last, the first is read. Fails with ENOTSUP
 * for a sound NIF that holds no sequence that we know. */
Clip *clip_read(const Blob *content, size_t which, Error *error);
/* Whether a clip may play for so long. */
bool clip_check_seconds(float seconds, Error *error);
/* How long it plays. */
float clip_seconds(const Clip *clip);
/* The time of its curves after playing for so long. */
float clip_time(const Clip *clip, float seconds);
const char *clip_cycle_name(const Clip *clip);
