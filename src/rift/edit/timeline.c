#include "timeline.h"

#define BLENDER_FRAME (1.0F / 24)
#define LONGEST_FRAME 1.0F
#define LONGEST_USUAL_FRAME 0.101F
#define SLACK 0.01F /* of a frame */

/* The time between two frames, or 0 if these keys were not set frame by frame. */
static float frame_of(const GlbAccessor *times)
{
    float least = INFINITY, most = 0;
    for (size_t key = 1; key < times->count; key++) {
        float gap = key_time(times, key) - key_time(times, key - 1);
        least = MIN(least, gap);
        most = MAX(most, gap);
    }
    if (most <= LONGEST_USUAL_FRAME)
        return most;
    /* So few are frames only if they come evenly, at a whole number a second. */
    bool is_steady = times->count > 2 && most - least < SLACK * most && most <= LONGEST_FRAME;
    return is_steady && fabsf(1 / most - roundf(1 / most)) < SLACK ? most : 0;
}

/* Blender gives two keys to what does not move, and they do not tell its frame rate. */
static bool stands_still(const Pairing *pairing, const Timeline *timeline)
{
    for (const NodePair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++)
        if (pair->saved &&
            pair_changed_parts(pair, pair_saved_at(pair, 0), pair_saved_at(pair, timeline->end)))
            return false;
    return timeline->frames.count <= 2;
}

Timeline timeline_of(const Pairing *pairing, float old_seconds)
{
    Timeline timeline = {0};
    for (const NodePair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        for (size_t part = 0; pair->saved && part < PART_COUNT; part++) {
            const GlbAccessor *times = &pair->saved->channels[part].times;
            if (times->count > timeline.frames.count)
                timeline.frames = *times;
            if (times->count)
                timeline.end = fmaxf(timeline.end, key_time(times, times->count - 1));
        }
    }
    timeline.seconds = old_seconds;
    if (!timeline.frames.count)
        return timeline;
    float frame = frame_of(&timeline.frames);
    timeline.is_baked = frame > 0;
    if (!timeline.is_baked)
        frame = BLENDER_FRAME;
    /* Blender rounds down, by up to a whole frame. One frame more is an edit. */
    float most_lost = stands_still(pairing, &timeline) ? LONGEST_FRAME : (1 + SLACK) * frame;
    float gained = timeline.end - old_seconds;
    bool is_rounded = gained >= -most_lost && gained < (1 - SLACK) * fminf(frame, BLENDER_FRAME);
    if (!is_rounded)
        timeline.seconds = timeline.end;
    return timeline;
}
