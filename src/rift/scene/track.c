#include "track.h"

const ValueKind part_values[PART_COUNT] = {VALUE_VECTOR, VALUE_QUATERNION, VALUE_FLOAT};

typedef enum {
    FORM_POSE,
    FORM_KEYS,
    FORM_SPLINE,
    FORM_COMPACT_SPLINE,
    FORM_FLAG,          /* a float */
    FORM_FLAG_KEYS,     /* a reference */
    FORM_FLAG_AND_KEYS, /* a byte and a reference */
} TrackForm;

typedef struct {
    const char *type;
    TrackForm form;
    bool names_target;
} TrackType;

static const TrackType track_types[] = {
    {"NiConstTransformEvaluator", FORM_POSE, true},
    {"NiTransformEvaluator", FORM_KEYS, true},
    {"NiBSplineTransformEvaluator", FORM_SPLINE, true},
    {"NiBSplineCompTransformEvaluator", FORM_COMPACT_SPLINE, true},
    {"NiConstBoolEvaluator", FORM_FLAG, true},
    {"NiBoolEvaluator", FORM_FLAG_KEYS, true},
    {"NiBoolTimelineEvaluator", FORM_FLAG_KEYS, true},
    {"NiTransformInterpolator", FORM_KEYS, false},
    {"NiBSplineTransformInterpolator", FORM_SPLINE, false},
    {"NiBSplineCompTransformInterpolator", FORM_COMPACT_SPLINE, false},
    {"NiBoolInterpolator", FORM_FLAG_AND_KEYS, false},
    {"NiBoolTimelineInterpolator", FORM_FLAG_AND_KEYS, false},
};

static TrackTarget read_target(const Nif *nif, Reader *reader)
{
    TrackTarget target;
    target.node = nif_string(nif, reader);
    nif_string(nif, reader); /* property type */
    target.controller = nif_string(nif, reader);
    reader_take(reader, 12); /* two ids, and flags that the data itself makes plain */
    return target;
}

static void read_pose(Reader *reader, ClipTrack *track)
{
    Transform *pose = &track->pose;
    pose->translation = read_vector(reader);
    float w = reader_f32(reader);
    Vector axis = read_vector(reader);
    pose->rotation = (Quaternion){w, axis.x, axis.y, axis.z};
    pose->scale = vector_of(reader_f32(reader));
    track->posed = (vector_is_usable(pose->translation) ? PART_TRANSLATION : 0U) |
                   (quaternion_normalise(&pose->rotation) ? PART_ROTATION : 0U) |
                   (is_usable(pose->scale.x) ? PART_SCALE : 0U);
}

static bool read_keys(const Nif *nif, Reader *reader, ClipTrack *track, Error *error)
{
    int32_t block = reader_i32(reader);
    if (block < 0 || reader->failed)
        return true;
    bool is_transform = track->kind == TRACK_TRANSFORM;
    if (!nif_check_type(nif, block, is_transform ? "NiTransformData" : "NiBoolData", error))
        return false;
    Reader keys = nif_open(nif, block);
    if (is_transform) {
        rotation_read_keys(&keys, &track->rotation);
        track->translation = curve_read_keys(&keys, VALUE_VECTOR);
        track->scale = curve_read_keys(&keys, VALUE_FLOAT);
    } else {
        track->visibility = curve_read_keys(&keys, VALUE_BYTE);
    }
    if (!keys.failed)
        return true;
    error_set(error, EDAMAGED, "the keys at offset %zu are cut short or of an unknown type",
              keys.at);
    return nif_blame(nif, block, error);
}

/* Finds the control points that a handle counts to, in blocks that many tracks share. */
static bool find_points(const Nif *nif, int32_t data, int32_t basis, uint32_t handle, Curve *curve,
                        Error *error)
{
    if (!nif_check_type(nif, data, "NiBSplineData", error) ||
        !nif_check_type(nif, basis, "NiBSplineBasisData", error))
        return false;
    Reader counts = nif_open(nif, basis), arrays = nif_open(nif, data);
    curve->count = reader_u32(&counts);
    Reader floats = nif_list(&arrays, 4), shorts = nif_list(&arrays, 2);
    if (!nif_check(nif, basis, &counts, error) || !nif_check(nif, data, &arrays, error))
        return false;
    Reader *points = curve->kind == CURVE_COMPACT_SPLINE ? &shorts : &floats;
    reader_take(points, (size_t)handle * (points == &shorts ? 2 : 4));
    if (curve->count < SPLINE_ORDER || !reader_holds(points, curve->count, curve_stride(curve)))
        return FAIL(error, EDAMAGED, "block %d holds no spline of %zu control points at %u", data,
                    curve->count, handle);
    curve->data = points->data + points->at;
    return true;
}

static bool read_splines(const Nif *nif, Reader *reader, CurveKind kind, ClipTrack *track,
                         Error *error)
{
    Curve spline = {.kind = kind};
    spline.start = reader_f32(reader);
    spline.stop = reader_f32(reader);
    int32_t data = reader_i32(reader), basis = reader_i32(reader);
    read_pose(reader, track);
    uint32_t handles[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++)
        handles[i] = reader_u32(reader);
    for (size_t i = 0; i < PART_COUNT; i++) {
        if (kind == CURVE_COMPACT_SPLINE) {
            spline.centre = reader_f32(reader);
            spline.half_range = reader_f32(reader);
        }
        if (reader->failed || data < 0 || basis < 0 || handles[i] == NO_HANDLE ||
            handles[i] == UINT32_MAX)
            continue;
        spline.value = part_values[i];
        if (!find_points(nif, data, basis, handles[i], &spline, error))
            return false;
        *track_curve(track, i) = spline;
    }
    return true;
}

static bool read_form(const Nif *nif, Reader *reader, TrackForm form, ClipTrack *track,
                      Error *error)
{
    switch (form) {
    case FORM_POSE:
        read_pose(reader, track);
        return true;
    case FORM_KEYS:
        read_pose(reader, track);
        return read_keys(nif, reader, track, error);
    case FORM_SPLINE:
        return read_splines(nif, reader, CURVE_SPLINE, track, error);
    case FORM_COMPACT_SPLINE:
        return read_splines(nif, reader, CURVE_COMPACT_SPLINE, track, error);
    case FORM_FLAG:
        track->hides = reader_f32(reader) == 0;
        return true;
    case FORM_FLAG_AND_KEYS:
        track->hides = reader_u8(reader) == 0;
        break;
    case FORM_FLAG_KEYS:
        break;
    }
    return read_keys(nif, reader, track, error);
}

bool track_read(const Nif *nif, int32_t block, TrackTarget target, ClipTrack *track, Error *error)
{
    *track = (ClipTrack){.block = block};
    const TrackType *type = track_types;
    while (!nif_is(nif, block, type->type))
        if (++type == track_types + COUNT_OF(track_types))
            return true;
    Reader reader = nif_open(nif, block);
    if (type->names_target)
        target = read_target(nif, &reader);
    bool is_flag = type->form >= FORM_FLAG;
    /* Other controllers use flags too, as for switching particles on. */
    if (is_flag && target.controller.size &&
        !bytes_equal(target.controller, bytes_of_text("NiVisController")))
        return true;
    track->node = target.node;
    track->kind = is_flag ? TRACK_VISIBILITY : TRACK_TRANSFORM;
    if (!read_form(nif, &reader, type->form, track, error))
        return nif_blame(nif, block, error);
    return nif_check(nif, block, &reader, error);
}

Curve *track_curve(ClipTrack *track, size_t part)
{
    Curve *curves[PART_COUNT] = {&track->translation, &track->rotation.curves[0], &track->scale};
    return curves[part];
}

unsigned track_curved_parts(const ClipTrack *track)
{
    return (track->translation.kind ? PART_TRANSLATION : 0U) |
           (rotation_has_curve(&track->rotation) ? PART_ROTATION : 0U) |
           (track->scale.kind ? PART_SCALE : 0U);
}

unsigned track_parts(const ClipTrack *track)
{
    return track->posed | track_curved_parts(track);
}

Transform transform_with(Transform base, Transform other, unsigned parts)
{
    return (Transform){parts & PART_TRANSLATION ? other.translation : base.translation,
                       parts & PART_ROTATION ? other.rotation : base.rotation,
                       parts & PART_SCALE ? other.scale : base.scale};
}

void track_apply(const ClipTrack *track, float time, Transform *transform)
{
    float value[4];
    *transform = transform_with(*transform, track->pose, track->posed);
    if (curve_at(&track->translation, time, value))
        transform->translation = (Vector){value[0], value[1], value[2]};
    rotation_at(&track->rotation, time, &transform->rotation);
    if (curve_at(&track->scale, time, value))
        transform->scale = vector_of(value[0]);
}

bool track_shows(const ClipTrack *track, float time)
{
    float value[4];
    return curve_at(&track->visibility, time, value) ? value[0] != 0 : !track->hides;
}
