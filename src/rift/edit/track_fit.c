#include "track_fit.h"

#include "spline_fit.h"

#define FEWEST_SPANS_A_SECOND 15
#define MOST_SPANS_A_SECOND 120
/* A 16-bit handle has to reach past three numbers of place and four of rotation for each point. */
#define MOST_SPANS 9000
#define WEIGHT_OF_KEY 50

/* Errors add up along a limb, so each bone is held far closer than the whole has to be. */
static const Differences close_enough = {{0.001F, 0.25F, 0.002F}};
static const Differences visible = {{0.02F, 3, 0.03F}};

static size_t most_spans(float seconds)
{
    return (size_t)fminf(fmaxf(roundf(seconds * MOST_SPANS_A_SECOND), 2), MOST_SPANS);
}

size_t track_fit_samples(float seconds)
{
    return 2 * most_spans(seconds) + 1;
}

static SplineSample *samples_of_part(const TrackSample *samples, size_t count, size_t part)
{
    SplineSample *out = object_new(count * sizeof *out);
    Quaternion before = NO_ROTATION;
    for (size_t i = 0; i < count; i++) {
        const Transform *transform = &samples[i].transform;
        Vector v = part == PLACE_SCALE ? transform->scale : transform->translation;
        Quaternion q = before = quaternion_nearest(transform->rotation, before);
        out[i] = (SplineSample){
            samples[i].place, samples[i].is_key ? WEIGHT_OF_KEY : 1, {v.x, v.y, v.z}};
        if (part == PLACE_ROTATION)
            memcpy(out[i].value, (float[]){q.w, q.x, q.y, q.z}, sizeof out[i].value);
    }
    return out;
}

static FittedTrack *fit_spans(unsigned parts, size_t spans, const TrackSample *samples,
                              size_t count)
{
    FittedTrack *fitted = NEW(FittedTrack);
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (!(parts >> part & 1))
            continue;
        SCOPED SplineSample *values = samples_of_part(samples, count, part);
        *track_curve(&fitted->track, part) =
            spline_fit(fitted, part_values[part], spans + SPLINE_ORDER - 1, values, count);
    }
    return fitted;
}

static bool stays_within(const NodePair *pair, const ClipTrack *track, const TrackSample *sample,
                         const Differences *limits)
{
    Transform played = sample->transform;
    track_apply(track, sample->place, &played);
    return !parts_beyond(pair_differences(pair, sample->transform, played), limits);
}

FittedTrack *track_fit(const NodePair *pair, unsigned parts, float seconds,
                       const TrackSample *samples, size_t count)
{
    size_t most = most_spans(seconds), fewest = most * FEWEST_SPANS_A_SECOND / MOST_SPANS_A_SECOND;
    /* One span serves a node that stands still. */
    for (size_t spans = 1; spans < most; spans = MAX(2 * spans, fewest)) {
        SCOPED FittedTrack *fitted = fit_spans(parts, spans, samples, count);
        size_t good = 0;
        while (good < count && stays_within(pair, &fitted->track, &samples[good], &close_enough))
            good++;
        if (good == count)
            return hold(fitted);
    }
    FittedTrack *fitted = fit_spans(parts, most, samples, count);
    for (size_t i = 0; i < count; i++)
        if (samples[i].is_key && !stays_within(pair, &fitted->track, &samples[i], &visible))
            fitted->misses_keys = true;
    return fitted;
}
