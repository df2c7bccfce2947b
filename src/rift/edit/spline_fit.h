/* Fitting a compressed B-spline to samples, by least squares. */
#pragma once

#include "rift/format/curve.h"

typedef struct {
    float place; /* from 0 at the curve's start to 1 at its end */
    float weight;
    float value[4];
} SplineSample;

/* The curve runs from time 0 to 1, and `owner` owns its points. There must be at least
 * SPLINE_ORDER of those, and samples all along, at least one for each. */
Curve spline_fit(void *owner, ValueKind value, size_t point_count, const SplineSample *samples,
                 size_t sample_count);
