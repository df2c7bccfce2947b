/* Points, rotations and transforms in three dimensions. */
#pragma once

#include "creaturefs/base/reader.h"

#include <math.h>

typedef struct {
    float x, y, z;
} Vector;

typedef struct {
    float w, x, y, z;
} Quaternion;

/* A point is scaled, then turned, then moved. */
typedef struct {
    Vector translation;
    Quaternion rotation;
    Vector scale;
} Transform;

/* The top three rows of an affine matrix. */
typedef struct {
    float rows[3][4];
} Matrix;

typedef enum { UP_Y, UP_Z } UpAxis;

#define LARGEST_USABLE 1e18F
#define NO_ROTATION ((Quaternion){1, 0, 0, 0})
#define NO_TRANSFORM ((Transform){{0, 0, 0}, {1, 0, 0, 0}, {1, 1, 1}})

/* False for NaN, for the -FLT_MAX that marks a value as not set, and for anything whose square
 * would overflow. */
static inline bool is_usable(float value)
{
    return fabsf(value) < LARGEST_USABLE;
}

static inline bool vector_is_usable(Vector v)
{
    return is_usable(v.x) && is_usable(v.y) && is_usable(v.z);
}

static inline Vector vector_of(float each)
{
    return (Vector){each, each, each};
}

static inline float vector_dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector vector_cross(Vector a, Vector b)
{
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* a + b * factor */
static inline Vector vector_add(Vector a, Vector b, float factor)
{
    return (Vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline float vector_length(Vector v)
{
    return sqrtf(vector_dot(v, v));
}

/* The corners of the box around two points. Where `b` is NaN, `a` counts. */
static inline Vector vector_least(Vector a, Vector b)
{
    return (Vector){MIN(b.x, a.x), MIN(b.y, a.y), MIN(b.z, a.z)};
}

static inline Vector vector_most(Vector a, Vector b)
{
    return (Vector){MAX(b.x, a.x), MAX(b.y, a.y), MAX(b.z, a.z)};
}

/* The three axes, and then the translation. */
static inline Vector matrix_column(const Matrix *m, size_t column)
{
    return (Vector){m->rows[0][column], m->rows[1][column], m->rows[2][column]};
}

static inline Vector matrix_turn(const Matrix *m, Vector v)
{
    return (Vector){m->rows[0][0] * v.x + m->rows[0][1] * v.y + m->rows[0][2] * v.z,
                    m->rows[1][0] * v.x + m->rows[1][1] * v.y + m->rows[1][2] * v.z,
                    m->rows[2][0] * v.x + m->rows[2][1] * v.y + m->rows[2][2] * v.z};
}

static inline Vector matrix_apply(const Matrix *m, Vector v)
{
    return vector_add(matrix_turn(m, v), matrix_column(m, 3), 1);
}

/* These two leave alone, and return false for, what has no direction. */
bool vector_normalise(Vector *v);
bool quaternion_normalise(Quaternion *q);

float quaternion_dot(Quaternion a, Quaternion b);
Quaternion quaternion_negated(Quaternion q);
/* Both signs are the same rotation, but only the one nearer to `other` blends the short way. */
Quaternion quaternion_nearest(Quaternion q, Quaternion other);
/* These take rotations of unit length. The product applies `inner` first. */
Quaternion quaternion_product(Quaternion outer, Quaternion inner);
Quaternion quaternion_inverse(Quaternion q);
Vector quaternion_turn(Quaternion q, Vector v);
float quaternion_degrees_apart(Quaternion a, Quaternion b);
/* Along the shorter arc. */
Quaternion quaternion_between(Quaternion a, Quaternion b, float fraction);
/* Turns about x first, then y, then z. */
Quaternion quaternion_of_angles(Vector radians);
/* Takes a model with this up axis to one with y up. */
Transform transform_upright(UpAxis up);

Matrix matrix_of(Transform transform);
/* Applies `inner` first. */
Matrix matrix_product(const Matrix *outer, const Matrix *inner);
/* That of a flat matrix is not usable. */
Matrix matrix_inverse(const Matrix *m);
bool matrix_is_usable(const Matrix *m);
/* The nearest transform: it cannot shear. A mirror makes all three scales negative. */
Transform transform_of(const Matrix *m);

Vector read_vector(Reader *reader);
