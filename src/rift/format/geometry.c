#include "geometry.h"

#define SHORTEST 1e-12F
/* Above this cosine an arc is as good as straight, and its sine too small to divide by. */
#define NEARLY_PARALLEL 0.9999F

bool vector_normalise(Vector *v)
{
    float length = vector_length(*v);
    if (!is_usable(length) || length < SHORTEST)
        return false;
    *v = (Vector){v->x / length, v->y / length, v->z / length};
    return true;
}

float quaternion_dot(Quaternion a, Quaternion b)
{
    return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}

bool quaternion_normalise(Quaternion *q)
{
    float length = sqrtf(quaternion_dot(*q, *q));
    if (!is_usable(length) || length < SHORTEST)
        return false;
    *q = (Quaternion){q->w / length, q->x / length, q->y / length, q->z / length};
    return true;
}

Quaternion quaternion_negated(Quaternion q)
{
    return (Quaternion){-q.w, -q.x, -q.y, -q.z};
}

Quaternion quaternion_nearest(Quaternion q, Quaternion other)
{
    return quaternion_dot(q, other) < 0 ? quaternion_negated(q) : q;
}

Quaternion quaternion_product(Quaternion outer, Quaternion inner)
{
    Vector a = {outer.x, outer.y, outer.z}, b = {inner.x, inner.y, inner.z};
    Vector axis = vector_add(vector_add(vector_cross(a, b), b, outer.w), a, inner.w);
    return (Quaternion){outer.w * inner.w - vector_dot(a, b), axis.x, axis.y, axis.z};
}

Quaternion quaternion_inverse(Quaternion q)
{
    return (Quaternion){q.w, -q.x, -q.y, -q.z};
}

Vector quaternion_turn(Quaternion q, Vector v)
{
    Vector axis = {q.x, q.y, q.z};
    return vector_add(v, vector_cross(axis, vector_add(vector_cross(axis, v), v, q.w)), 2);
}

/* The cosine alone is too coarse for small angles. */
float quaternion_degrees_apart(Quaternion a, Quaternion b)
{
    Quaternion step = quaternion_product(quaternion_inverse(a), b);
    float sine = vector_length((Vector){step.x, step.y, step.z});
    return atan2f(sine, fabsf(step.w)) * (float)(360 / M_PI);
}

Quaternion quaternion_between(Quaternion a, Quaternion b, float fraction)
{
    b = quaternion_nearest(b, a);
    float cosine = quaternion_dot(a, b), of_a = 1 - fraction, of_b = fraction;
    if (cosine < NEARLY_PARALLEL) {
        float angle = acosf(cosine), sine = sinf(angle);
        of_a = sinf(of_a * angle) / sine;
        of_b = sinf(of_b * angle) / sine;
    }
    return (Quaternion){of_a * a.w + of_b * b.w, of_a * a.x + of_b * b.x, of_a * a.y + of_b * b.y,
                        of_a * a.z + of_b * b.z};
}

Quaternion quaternion_of_angles(Vector radians)
{
    float cx = cosf(radians.x / 2), cy = cosf(radians.y / 2), cz = cosf(radians.z / 2);
    float sx = sinf(radians.x / 2), sy = sinf(radians.y / 2), sz = sinf(radians.z / 2);
    return (Quaternion){cx * cy * cz + sx * sy * sz, sx * cy * cz - cx * sy * sz,
                        cx * sy * cz + sx * cy * sz, cx * cy * sz - sx * sy * cz};
}

Transform transform_upright(UpAxis up)
{
    Transform upright = NO_TRANSFORM;
    if (up == UP_Z)
        upright.rotation = (Quaternion){(float)M_SQRT1_2, (float)-M_SQRT1_2, 0, 0};
    return upright;
}

Matrix matrix_of(Transform transform)
{
    float w = transform.rotation.w, x = transform.rotation.x, y = transform.rotation.y,
          z = transform.rotation.z;
    Vector t = transform.translation, s = transform.scale, d = vector_add(s, s, 1);
    return (Matrix){
        {{s.x - d.x * (y * y + z * z), d.y * (x * y - w * z), d.z * (x * z + w * y), t.x},
         {d.x * (x * y + w * z), s.y - d.y * (x * x + z * z), d.z * (y * z - w * x), t.y},
         {d.x * (x * z - w * y), d.y * (y * z + w * x), s.z - d.z * (x * x + y * y), t.z}}};
}

Matrix matrix_product(const Matrix *outer, const Matrix *inner)
{
    Matrix product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            float sum = column == 3 ? outer->rows[row][3] : 0;
            for (int i = 0; i < 3; i++)
                sum += outer->rows[row][i] * inner->rows[i][column];
            product.rows[row][column] = sum;
        }
    }
    return product;
}

Matrix matrix_inverse(const Matrix *m)
{
    Matrix inverse;
    for (size_t i = 0; i < 3; i++) {
        Vector across = vector_cross(matrix_column(m, (i + 1) % 3), matrix_column(m, (i + 2) % 3));
        Vector row = vector_add((Vector){0}, across, 1 / vector_dot(across, matrix_column(m, i)));
        memcpy(inverse.rows[i],
               (float[]){row.x, row.y, row.z, -vector_dot(row, matrix_column(m, 3))},
               sizeof inverse.rows[i]);
    }
    return inverse;
}

bool matrix_is_usable(const Matrix *m)
{
    for (int i = 0; i < 12; i++)
        if (!is_usable(m->rows[i / 4][i % 4]))
            return false;
    return true;
}

/* Each candidate is the quaternion times one of its own components; the largest is the exactest. */
static Quaternion rotation_of(Vector x, Vector y, Vector z)
{
    const Quaternion candidates[] = {
        {1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
        {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
        {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
        {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z},
    };
    Quaternion best = candidates[0];
    for (size_t i = 1; i < COUNT_OF(candidates); i++)
        if (quaternion_dot(candidates[i], candidates[i]) > quaternion_dot(best, best))
            best = candidates[i];
    return quaternion_normalise(&best) ? best : NO_ROTATION;
}

Transform transform_of(const Matrix *m)
{
    Vector axes[3];
    float scales[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = matrix_column(m, (size_t)i);
        scales[i] = vector_length(axes[i]);
        vector_normalise(&axes[i]);
    }
    float sign = vector_dot(vector_cross(axes[0], axes[1]), axes[2]) < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++)
        axes[i] = vector_add((Vector){0}, axes[i], sign);
    return (Transform){{m->rows[0][3], m->rows[1][3], m->rows[2][3]},
                       rotation_of(axes[0], axes[1], axes[2]),
                       {sign * scales[0], sign * scales[1], sign * scales[2]}};
}

Vector read_vector(Reader *reader)
{
    Vector v;
    v.x = reader_f32(reader);
    v.y = reader_f32(reader);
    v.z = reader_f32(reader);
    return v;
}
