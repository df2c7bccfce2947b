#include "spline_fit.h"

/* One of the normal equations. A point is tied only to its neighbours, and the ties are mutual, so
 * `ties` has those to itself and to the points after it. */
typedef struct {
    double ties[SPLINE_ORDER];
    double value[4]; /* the right-hand side, and in the end the point */
} Equation;

static void add_sample(Equation *equations, size_t count, const SplineSample *sample)
{
    float shares[SPLINE_ORDER];
    Equation *first = equations + spline_shares(count, sample->place, shares);
    for (size_t i = 0; i < SPLINE_ORDER; i++) {
        double share = (double)sample->weight * shares[i];
        for (size_t j = i; j < SPLINE_ORDER; j++)
            first[i].ties[j - i] += share * shares[j];
        for (size_t j = 0; j < 4; j++)
            first[i].value[j] += share * sample->value[j];
    }
}

/* Gaussian elimination, which needs no pivoting for normal equations. */
static void solve(Equation *equations, size_t count)
{
    for (Equation *row = equations; row < equations + count; row++) {
        for (size_t below = 1; below < SPLINE_ORDER && row + below < equations + count; below++) {
            double factor = row->ties[below] / row->ties[0];
            for (size_t j = below; j < SPLINE_ORDER; j++)
                row[below].ties[j - below] -= factor * row->ties[j];
            for (size_t j = 0; j < 4; j++)
                row[below].value[j] -= factor * row->value[j];
        }
    }
    for (size_t i = count; i-- > 0;) {
        Equation *row = &equations[i];
        for (size_t j = 0; j < 4; j++) {
            for (size_t below = 1; below < SPLINE_ORDER && i + below < count; below++)
                row->value[j] -= row->ties[below] * row[below].value[j];
            row->value[j] /= row->ties[0];
        }
    }
}

/* All numbers of a curve share one range. */
static void compress(void *owner, const Equation *points, Curve *curve)
{
    size_t width = value_width(curve->value), total = curve->count * width;
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < total; i++) {
        least = fmin(least, points[i / width].value[i % width]);
        most = fmax(most, points[i / width].value[i % width]);
    }
    double centre = (most + least) / 2, half_range = (most - least) / 2;
    uint8_t *data = object_alloc(owner, total, 2);
    for (size_t i = 0; half_range > 0 && i < total; i++) {
        double share = (points[i / width].value[i % width] - centre) / half_range;
        put_u16(data + 2 * i, (uint64_t)lround(share * INT16_MAX));
    }
    curve->data = data;
    curve->centre = (float)centre;
    curve->half_range = (float)half_range;
}

Curve spline_fit(void *owner, ValueKind value, size_t point_count, const SplineSample *samples,
                 size_t sample_count)
{
    SCOPED Equation *equations = object_new(point_count * sizeof *equations);
    for (size_t i = 0; i < sample_count; i++)
        add_sample(equations, point_count, &samples[i]);
    solve(equations, point_count);
    Curve curve = {CURVE_COMPACT_SPLINE, value, .count = point_count, .stop = 1};
    compress(owner, equations, &curve);
    return curve;
}
