/* Values that change with time, as keys or as a B-spline. A curve points into the bytes of its
 * file and is decoded as it is asked, so tracks that share their data cost no memory. */
#pragma once

#include "geometry.h"

typedef enum { VALUE_BYTE, VALUE_FLOAT, VALUE_VECTOR, VALUE_QUATERNION } ValueKind;

typedef enum {
    CURVE_NONE,
    /* As key groups number them. */
    CURVE_LINEAR = 1,
    CURVE_HERMITE = 2,
    CURVE_TENSION = 3,
    CURVE_ANGLES = 4,
    CURVE_STEP = 5,
    /* A clamped, uniform, cubic B-spline whose control points are floats or scaled shorts. */
    CURVE_SPLINE,
    CURVE_COMPACT_SPLINE,
} CurveKind;

typedef struct {
    CurveKind kind;
    ValueKind value;
    const uint8_t *data; /* keys or control points */
    size_t count;
    float start, stop;        /* of a spline */
    float centre, half_range; /* of a compact one */
} Curve;

/* Quaternions in the first curve or, if `by_angles`, the angles about x, y and z. */
typedef struct {
    Curve curves[3];
    bool by_angles;
} Rotation;

#define SPLINE_ORDER 4

size_t value_width(ValueKind value);
/* The bytes of one key or control point. */
size_t curve_stride(const Curve *curve);
/* At a fraction of the way along a spline of `count` points: returns the first of the points that
 * count there, and fills in how much each does. */
size_t spline_shares(size_t count, double fraction, float shares[SPLINE_ORDER]);

/* These fail the reader at keys of an unknown type, since their size is unknown too. */
Curve curve_read_keys(Reader *reader, ValueKind value);
void rotation_read_keys(Reader *reader, Rotation *rotation);

/* False if there is no curve, or no usable number at that time. Quaternions come as w, x, y, z and
 * are not normalised. */
bool curve_at(const Curve *curve, float time, float value[4]);
/* Leaves `result` alone in the same cases. */
void rotation_at(const Rotation *rotation, float time, Quaternion *result);
bool rotation_has_curve(const Rotation *rotation);
