#include "curve.h"

#define TENSION_SIZE 12

size_t value_width(ValueKind value)
{
    return value == VALUE_QUATERNION ? 4 : value == VALUE_VECTOR ? 3 : 1;
}

static size_t value_size(const Curve *curve)
{
    size_t each = curve->value == VALUE_BYTE ? 1 : curve->kind == CURVE_COMPACT_SPLINE ? 2 : 4;
    return each * value_width(curve->value);
}

static bool is_spline(const Curve *curve)
{
    return curve->kind == CURVE_SPLINE || curve->kind == CURVE_COMPACT_SPLINE;
}

static bool has_tangents(const Curve *curve)
{
    return curve->kind == CURVE_HERMITE && curve->value != VALUE_QUATERNION;
}

size_t curve_stride(const Curve *curve)
{
    if (is_spline(curve))
        return value_size(curve);
    return 4 + value_size(curve) * (has_tangents(curve) ? 3 : 1) +
           (curve->kind == CURVE_TENSION ? TENSION_SIZE : 0);
}

static Curve take_keys(Reader *reader, ValueKind value, size_t count, uint32_t type)
{
    if (!count)
        return (Curve){0};
    reader->failed |= type < CURVE_LINEAR || type > CURVE_STEP || type == CURVE_ANGLES;
    if (reader->failed)
        return (Curve){0};
    Curve curve = {.kind = (CurveKind)type, .value = value, .count = count};
    if (!reader_holds(reader, count, curve_stride(&curve)))
        return (Curve){0};
    curve.data = reader_take(reader, count * curve_stride(&curve));
    return curve;
}

Curve curve_read_keys(Reader *reader, ValueKind value)
{
    size_t count = reader_u32(reader);
    return take_keys(reader, value, count, count ? reader_u32(reader) : 0);
}

void rotation_read_keys(Reader *reader, Rotation *rotation)
{
    size_t count = reader_u32(reader);
    uint32_t type = count ? reader_u32(reader) : 0;
    *rotation = (Rotation){.by_angles = type == CURVE_ANGLES};
    if (!rotation->by_angles)
        rotation->curves[0] = take_keys(reader, VALUE_QUATERNION, count, type);
    for (size_t axis = 0; rotation->by_angles && axis < 3; axis++)
        rotation->curves[axis] = curve_read_keys(reader, VALUE_FLOAT);
}

static Reader open_item(const Curve *curve, size_t index)
{
    size_t stride = curve_stride(curve);
    return reader_at((Bytes){curve->data + index * stride, stride}, 0);
}

static void read_value(const Curve *curve, Reader *reader, float value[4])
{
    for (size_t i = 0; i < value_width(curve->value); i++) {
        if (curve->value == VALUE_BYTE)
            value[i] = reader_u8(reader);
        else if (curve->kind == CURVE_COMPACT_SPLINE)
            value[i] = curve->centre + curve->half_range * ((float)reader_i16(reader) / INT16_MAX);
        else
            value[i] = reader_f32(reader);
    }
}

typedef struct {
    float time, value[4], incoming[4], outgoing[4];
} CurveKey;

static CurveKey key_at(const Curve *curve, size_t index)
{
    Reader reader = open_item(curve, index);
    CurveKey key = {.time = reader_f32(&reader)};
    read_value(curve, &reader, key.value);
    if (has_tangents(curve)) {
        read_value(curve, &reader, key.incoming);
        read_value(curve, &reader, key.outgoing);
    }
    return key;
}

/* The last key at or before a time, or else the first. */
static size_t find_key(const Curve *curve, float time)
{
    size_t low = 0, high = curve->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        Reader reader = open_item(curve, middle);
        if (reader_f32(&reader) <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static Quaternion as_quaternion(const float value[4])
{
    return (Quaternion){value[0], value[1], value[2], value[3]};
}

/* Tension keys are joined as linear ones: that is exact at the keys, and close between them. */
static void blend_keys(const Curve *curve, const CurveKey *a, const CurveKey *b, float f,
                       float value[4])
{
    if (curve->value == VALUE_QUATERNION) {
        Quaternion q = quaternion_between(as_quaternion(a->value), as_quaternion(b->value), f);
        memcpy(value, (float[]){q.w, q.x, q.y, q.z}, sizeof q);
        return;
    }
    float eased = has_tangents(curve) ? f * f * (3 - 2 * f) : f;
    for (size_t i = 0; i < value_width(curve->value); i++)
        value[i] = (1 - eased) * a->value[i] + eased * b->value[i] +
                   f * (f - 1) * ((f - 1) * a->outgoing[i] + f * b->incoming[i]);
}

static void keys_at(const Curve *curve, float time, float value[4])
{
    size_t index = find_key(curve, time);
    CurveKey key = key_at(curve, index);
    memcpy(value, key.value, sizeof key.value);
    if (index + 1 == curve->count || curve->kind == CURVE_STEP || curve->value == VALUE_BYTE)
        return;
    CurveKey next = key_at(curve, index + 1);
    if (time > key.time && time < next.time)
        blend_keys(curve, &key, &next, (time - key.time) / (next.time - key.time), value);
}

static double knot(size_t index, size_t spans)
{
    return index < SPLINE_ORDER ? 0 : (double)MIN(index - (SPLINE_ORDER - 1), spans);
}

/* De Boor's algorithm, on points that each stand for themselves. */
size_t spline_shares(size_t count, double fraction, float shares[SPLINE_ORDER])
{
    size_t spans = count - (SPLINE_ORDER - 1);
    double place = (fraction > 0 ? fmin(fraction, 1) : 0) * (double)spans;
    size_t first = MIN((size_t)place, spans - 1);
    float points[SPLINE_ORDER][SPLINE_ORDER] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    for (size_t round = 1; round < SPLINE_ORDER; round++) {
        for (size_t j = SPLINE_ORDER - 1; j >= round; j--) {
            double from = knot(first + j, spans),
                   to = knot(first + j + SPLINE_ORDER - round, spans);
            float share = (float)((place - from) / (to - from));
            for (size_t i = 0; i < SPLINE_ORDER; i++)
                points[j][i] = (1 - share) * points[j - 1][i] + share * points[j][i];
        }
    }
    memcpy(shares, points[SPLINE_ORDER - 1], sizeof points[0]);
    return first;
}

static void spline_at(const Curve *curve, float time, float value[4])
{
    double length = (double)curve->stop - curve->start;
    float shares[SPLINE_ORDER];
    size_t first = spline_shares(curve->count,
                                 length > 0 ? ((double)time - curve->start) / length : 0, shares);
    memset(value, 0, 4 * sizeof *value);
    for (size_t j = 0; j < SPLINE_ORDER; j++) {
        Reader reader = open_item(curve, first + j);
        float point[4] = {0};
        read_value(curve, &reader, point);
        for (size_t i = 0; i < 4; i++)
            value[i] += shares[j] * point[i];
    }
}

bool curve_at(const Curve *curve, float time, float value[4])
{
    if (curve->kind == CURVE_NONE)
        return false;
    if (is_spline(curve))
        spline_at(curve, time, value);
    else
        keys_at(curve, time, value);
    return is_usable(value[0]) && is_usable(value[1]) && is_usable(value[2]) && is_usable(value[3]);
}

bool rotation_has_curve(const Rotation *rotation)
{
    return rotation->curves[0].kind || rotation->curves[1].kind || rotation->curves[2].kind;
}

void rotation_at(const Rotation *rotation, float time, Quaternion *result)
{
    float value[4], angles[3];
    if (rotation->by_angles && rotation_has_curve(rotation)) {
        for (size_t axis = 0; axis < 3; axis++)
            angles[axis] = curve_at(&rotation->curves[axis], time, value) ? value[0] : 0;
        *result = quaternion_of_angles((Vector){angles[0], angles[1], angles[2]});
    } else if (curve_at(&rotation->curves[0], time, value)) {
        Quaternion found = as_quaternion(value);
        if (quaternion_normalise(&found))
            *result = found;
    }
}
