/* Only the tracks that differ from the served ones are written again: no spline can give back a
 * motion exactly, least of all from another program's frames. */
#include "clip_import.h"

#include "clip_write.h"
#include "rift/gltf/gltf.h"
#include "timeline.h"
#include "track_fit.h"

#include <stdlib.h>

#define MOST_COMPARED 8000000 /* nodes times frames */
#define MOST_NAMES_SHOWN 8
#define MOST_UNEVENNESS 1e-3F
#define VANISHED_SCALE 1e-4F
#define VANISHED_SHARE 0.01F

/* An object. */
typedef struct {
    const Rig *rig;
    const Pairing *pairing;
    Timeline timeline;
    ClipImport *result;
    TrackEdit *edits;
    size_t edit_count;
} Importer;

PRINTF_LIKE(2) static void remark(ClipImport *result, const char *format, ...)
{
    Blob *text = object_adopt(result, blob_new());
    BLOB_PRINT_REST(text, format);
    APPEND(result, result->remarks, result->remark_count) = blob_text(text);
}

/* Finding what changed */

static bool has_vanished(const NodePair *pair, float seconds)
{
    return vector_length(pair_saved_at(pair, seconds).scale) <
           fmaxf(VANISHED_SCALE, VANISHED_SHARE * pair->largest_scale);
}

/* A node that is scaled to next to nothing has no rotation that Blender could give back, and what
 * hangs on it has no place. */
static unsigned parts_lost_at(const Importer *importer, uint32_t node, float seconds)
{
    const ModelNode *nodes = importer->rig->model->nodes;
    unsigned lost = 0;
    for (uint32_t at = node; at != NO_NODE; at = nodes[at].parent)
        if (has_vanished(&importer->pairing->pairs[at], seconds))
            lost = at == node ? PART_ROTATION : ALL_PARTS;
    return lost;
}

static unsigned parts_unlike_served(const NodePair *pair, float seconds)
{
    Transform saved = pair_saved_at(pair, seconds);
    unsigned parts = pair_changed_parts(pair, motion_at(pair->served, seconds, TURN_EVENLY), saved);
    if (parts)
        parts &= pair_changed_parts(pair, motion_at(pair->served, seconds, TURN_AS_BLENDER), saved);
    return parts;
}

static bool differs_at(const Importer *importer, uint32_t node, size_t part, float seconds)
{
    return parts_unlike_served(&importer->pairing->pairs[node], seconds) >> part & 1 &&
           !(parts_lost_at(importer, node, seconds) >> part & 1);
}

static bool differs_at_any(const Importer *importer, uint32_t node, size_t part,
                           const GlbAccessor *times)
{
    for (size_t key = 0; key < times->count && key_time(times, key) <= importer->timeline.end;
         key++)
        if (differs_at(importer, node, part, key_time(times, key)))
            return true;
    return false;
}

static bool part_has_changed(const Importer *importer, uint32_t node, size_t part)
{
    const NodePair *pair = &importer->pairing->pairs[node];
    const Timeline *timeline = &importer->timeline;
    const GlbAccessor *own = &pair->saved->channels[part].times;
    if (!own->count)
        return false;
    return differs_at_any(importer, node, part, own) ||
           (own->count < timeline->frames.count &&
            differs_at_any(importer, node, part, &timeline->frames)) ||
           (!timeline->is_baked &&
            differs_at_any(importer, node, part, &pair->served->channels[part].times));
}

/* Its scale is not looked at, since that only says whether it shows. */
static bool mesh_has_moved(NodePair pair)
{
    pair.saved = pair.saved_mesh;
    for (size_t part = PLACE_TRANSLATION; part <= PLACE_ROTATION; part++) {
        const GlbAccessor *times = &pair.saved->channels[part].times;
        for (size_t key = 0; key < times->count; key++)
            if (!has_vanished(&pair, key_time(times, key)) &&
                parts_unlike_served(&pair, key_time(times, key)) >> part & 1)
                return true;
    }
    return false;
}

/* Sampling the new motion */

/* Where the saved motion would put the node at `to`, if it kept the offset from the served one that
 * it has at `from`. */
static Transform carried_on(const NodePair *pair, float from, float to)
{
    Transform saved = pair_saved_at(pair, from), was = motion_at(pair->served, from, TURN_EVENLY);
    Transform then = motion_at(pair->served, to, TURN_EVENLY);
    Quaternion offset = quaternion_product(quaternion_inverse(was.rotation), saved.rotation);
    return (Transform){
        vector_add(saved.translation, vector_add(then.translation, was.translation, -1), 1),
        quaternion_product(then.rotation, offset),
        vector_add(saved.scale, vector_add(then.scale, was.scale, -1), 1)};
}

/* Frames lose what happens between them, and after the last. Where two in a row show the old
 * motion, or it at a fixed offset, that is filled in from the old motion. */
static Transform saved_in_detail(const Timeline *timeline, const NodePair *pair, float seconds)
{
    Transform saved = pair_saved_at(pair, seconds);
    const GlbAccessor *frames = &timeline->frames;
    if (!timeline->is_baked || seconds < key_time(frames, 0))
        return saved;
    size_t key = MIN(key_before(frames, seconds), frames->count - 2);
    float from = key_time(frames, key), to = key_time(frames, key + 1);
    unsigned parts = ~pair_changed_parts(pair, carried_on(pair, from, to), pair_saved_at(pair, to));
    for (size_t part = 0; part < PART_COUNT; part++)
        if (pair->saved->channels[part].times.count != frames->count)
            parts &= ~(1U << part);
    return transform_with(saved, carried_on(pair, from, seconds), parts);
}

static int by_place(const void *a, const void *b)
{
    float first = ((const TrackSample *)a)->place, second = ((const TrackSample *)b)->place;
    return (first > second) - (first < second);
}

/* An object. */
typedef struct {
    TrackSample *items;
    size_t count;
} TrackSamples;

static void add_sample(const Importer *importer, uint32_t node, unsigned changed, float seconds,
                       TrackSample sample, TrackSamples *samples)
{
    Transform saved =
        saved_in_detail(&importer->timeline, &importer->pairing->pairs[node], seconds);
    sample.transform = transform_with(rig_transform(importer->rig, node, seconds), saved, changed);
    APPEND(samples, samples->items, samples->count) = sample;
}

static TrackSamples *sample_node(const Importer *importer, uint32_t node, unsigned changed)
{
    TrackSamples *samples = NEW(TrackSamples);
    float length = importer->timeline.seconds;
    for (size_t i = 0, count = track_fit_samples(length); i < count; i++) {
        float place = (float)i / (float)(count - 1);
        add_sample(importer, node, changed, place * length, (TrackSample){.place = place}, samples);
    }
    for (size_t part = 0; length > 0 && part < PART_COUNT; part++) {
        const GlbAccessor *times = &importer->pairing->pairs[node].saved->channels[part].times;
        for (size_t key = 0; changed >> part & 1 && key < times->count; key++) {
            float seconds = fminf(key_time(times, key), length);
            add_sample(importer, node, changed, seconds,
                       (TrackSample){seconds / length, .is_key = true}, samples);
        }
    }
    qsort(samples->items, samples->count, sizeof *samples->items, by_place);
    return samples;
}

static bool check_sample(const TrackSample *sample, unsigned changed, float length, Error *error)
{
    Vector scale = sample->transform.scale;
    if (!vector_is_usable(scale) || !vector_is_usable(sample->transform.translation))
        return FAIL(error, EINVAL, "at %.3f seconds its numbers are too large",
                    sample->place * length);
    float uneven = vector_length(vector_add(scale, vector_of(scale.x), -1));
    if (changed & PART_SCALE && uneven > MOST_UNEVENNESS * vector_length(scale) + VANISHED_SCALE)
        return FAIL(
            error, EINVAL,
            "at %.3f seconds it is scaled by %.4g, %.4g and %.4g, and a clip can only scale "
            "all three axes alike",
            sample->place * length, scale.x, scale.y, scale.z);
    return true;
}

/* Making the new clip */

static bool refit_node(Importer *importer, uint32_t node, unsigned changed, Error *error)
{
    const NodePair *pair = &importer->pairing->pairs[node];
    float length = importer->timeline.seconds;
    SCOPED TrackSamples *samples = sample_node(importer, node, changed);
    for (size_t i = 0; i < samples->count; i++)
        if (!check_sample(&samples->items[i], changed, length, error))
            return FAIL_IN(error, "\"%s\"", pair->served->name);
    const ClipTrack *old = importer->rig->tracks[node].transform;
    unsigned parts = changed | (old ? track_curved_parts(old) : 0);
    const FittedTrack *fitted =
        object_adopt(importer, track_fit(pair, parts, length, samples->items, samples->count));
    if (fitted->misses_keys)
        remark(importer->result, "\"%s\" moves too suddenly for a spline, and was smoothed",
               pair->served->name);
    APPEND(importer, importer->edits, importer->edit_count) =
        (TrackEdit){importer->rig->model->nodes[node].name, old, &fitted->track};
    return true;
}

static bool import_node(Importer *importer, uint32_t node, Error *error)
{
    const NodePair *pair = &importer->pairing->pairs[node];
    if (pair->saved_mesh && mesh_has_moved(*pair))
        remark(importer->result,
               "the change to \"%s\" was left out: it is a mesh; move the bone that it hangs on",
               pair->served->name);
    unsigned changed = 0;
    for (size_t part = 0; pair->saved && part < PART_COUNT; part++)
        changed |= part_has_changed(importer, node, part) ? 1U << part : 0;
    if (!changed)
        return true;
    const RiftModel *model = importer->rig->model;
    if (model_find(model, model->nodes[node].name) == node)
        return refit_node(importer, node, changed, error);
    remark(
        importer->result,
        "the change to \"%s\" was left out: a clip finds nodes by name, and in the model this one "
        "has no name of its own",
        pair->served->name);
    return true;
}

static bool has_moving_bones(const Importer *importer)
{
    for (size_t i = 0; i < importer->pairing->count; i++)
        if (!importer->rig->model->nodes[i].is_mesh &&
            motion_moves(importer->pairing->pairs[i].served))
            return true;
    return false;
}

static bool check_timeline(const Importer *importer, Error *error)
{
    const Timeline *timeline = &importer->timeline;
    if (!timeline->frames.count && has_moving_bones(importer))
        return FAIL(error, EINVAL, "it has no animation of this creature's nodes");
    if (timeline->frames.count * importer->pairing->count > MOST_COMPARED)
        return FAIL(error, EFBIG, "%zu frames of %zu nodes are too many", timeline->frames.count,
                    importer->pairing->count);
    return clip_check_seconds(timeline->seconds, error) &&
           gltf_check(importer->rig->model, timeline->seconds, error);
}

static void remark_on_extras(ClipImport *result, const Pairing *pairing, const GltfMotion *saved)
{
    if (saved->animation_count > 1)
        remark(result, "of its %zu animations only \"%s\" was taken", saved->animation_count,
               saved->animation);
    SCOPED Blob *names = blob_new();
    for (size_t i = 0; i < MIN(pairing->stranger_count, MOST_NAMES_SHOWN); i++)
        blob_printf(names, "%s\"%.60s\"", i ? ", " : "", pairing->strangers[i]);
    if (pairing->stranger_count)
        remark(result, "these nodes are not in the model, and were left out: %s%s",
               blob_text(names), pairing->stranger_count > MOST_NAMES_SHOWN ? ", ..." : "");
}

static bool write_clip(Importer *importer, Error *error)
{
    const Clip *clip = importer->rig->clip;
    float seconds = importer->timeline.seconds, duration = clip->duration;
    if (seconds != clip_seconds(clip))
        duration = seconds * clip->frequency;
    if (duration < clip->duration)
        remark(importer->result, "the clip was shortened from %.3f to %.3f seconds",
               clip_seconds(clip), seconds);
    if (!importer->edit_count && duration == clip->duration)
        return true;
    importer->result->clip = object_adopt(
        importer->result, clip_write(clip, importer->edits, importer->edit_count, duration, error));
    return importer->result->clip;
}

ClipImport *clip_import(const Rig *rig, Bytes served, Bytes saved, const char *title, Error *error)
{
    SCOPED GltfMotion *theirs = motion_read(saved, title, error);
    if (!theirs)
        return NULL;
    SCOPED GltfMotion *ours = motion_read(served, title, error);
    if (!ours)
        return FAIL_IN_NULL(error, "the clip as it is");
    SCOPED Pairing *pairing = pairing_new(rig, ours, theirs, error);
    if (!pairing)
        return NULL;
    SCOPED ClipImport *result = NEW(ClipImport);
    SCOPED Importer *importer = NEW(Importer);
    *importer = (Importer){rig, pairing, timeline_of(pairing, rig_seconds(rig)), .result = result};
    if (!check_timeline(importer, error))
        return NULL;
    for (uint32_t node = 0; node < pairing->count; node++)
        if (!import_node(importer, node, error))
            return NULL;
    remark_on_extras(result, pairing, theirs);
    if (!write_clip(importer, error))
        return NULL;
    return hold(result);
}
