/* Curves, transforms, vertex formats and database records, against values worked out by hand. */
#include "support.h"

#include "creaturefs/base/limits.h"
#include "rift/format/curve.h"
#include "rift/format/db_record.h"
#include "rift/scene/data_stream.h"

#define assert_near(a, b) assert_true(fabs((double)(a) - (b)) < 1e-4)

static Blob *key_group(uint32_t count, CurveKind kind, const float *numbers, size_t size)
{
    Blob *bytes = blob_new();
    blob_u32(bytes, count);
    blob_u32(bytes, kind);
    for (size_t i = 0; i < size / sizeof *numbers; i++)
        blob_f32(bytes, numbers[i]);
    return bytes;
}

static float value_at(const Blob *keys, float time)
{
    Reader reader = reader_at(bytes_of(keys), 0);
    Curve curve = curve_read_keys(&reader, VALUE_FLOAT);
    assert_true(!reader.failed && !reader_left(&reader));
    float value[4];
    return curve_at(&curve, time, value) ? value[0] : -1;
}

static void test_keys_of_each_type(void **state)
{
    (void)state;
    static const float plain[] = {1, 10, 3, 20, 4, 0}, tension[] = {1, 10, 9, 9, 9, 3, 20, 9, 9, 9};
    static const float hermite[] = {0, 0, 99, 8, 2, 4, -16, 99}, broken[] = {0, NAN};
    SCOPED Blob *linear = key_group(3, CURVE_LINEAR, plain, sizeof plain);
    SCOPED Blob *step = key_group(3, CURVE_STEP, plain, sizeof plain);
    SCOPED Blob *tense = key_group(2, CURVE_TENSION, tension, sizeof tension);
    SCOPED Blob *smooth = key_group(2, CURVE_HERMITE, hermite, sizeof hermite);
    SCOPED Blob *unusable = key_group(1, CURVE_LINEAR, broken, sizeof broken);
    assert_near(value_at(linear, 0), 10);
    assert_near(value_at(linear, 2), 15);
    assert_near(value_at(linear, 3.75F), 5);
    assert_near(value_at(linear, 9), 0);
    assert_near(value_at(step, 2.9F), 10);
    assert_near(value_at(step, 3), 20);
    assert_near(value_at(tense, 2), 15);
    assert_near(value_at(smooth, 1), 2 + 8 / 8.0 + 16 / 8.0);
    assert_near(value_at(unusable, 0), -1);
}

static void test_a_spline_of_four_points_is_a_bezier_curve(void **state)
{
    (void)state;
    SCOPED Blob *points = key_group(0, 0, (float[]){0, 8, 16, 0}, 16);
    Curve curve = {CURVE_SPLINE, VALUE_FLOAT, points->data + 8, 4, .start = 1, .stop = 3};
    static const float cases[][2] = {{0, 0}, {1, 0}, {2, 9}, {1.5F, 5.625F}, {3, 0}, {NAN, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float value[4];
        assert_true(curve_at(&curve, cases[i][0], value));
        assert_near(value[0], cases[i][1]);
    }
}

static void test_angles_turn_about_x_first(void **state)
{
    (void)state;
    Quaternion turn = quaternion_of_angles((Vector){(float)M_PI_2, 0, (float)M_PI_2});
    Matrix matrix = matrix_of((Transform){.rotation = turn, .scale = {1, 1, 1}});
    assert_near(matrix_turn(&matrix, (Vector){0, 1, 0}).z, 1);
    assert_near(matrix_turn(&matrix, (Vector){1, 0, 0}).y, 1);
}

static void test_rotations_blend_the_short_way(void **state)
{
    (void)state;
    Quaternion far = quaternion_negated(quaternion_of_angles((Vector){0, 0, 2}));
    assert_near(quaternion_between(NO_ROTATION, far, 0.25F).z, sin(0.25));
}

static float random_float(Random *random)
{
    return (float)random_between(random, -400, 400) / 100;
}

static void test_a_matrix_comes_apart_into_its_transform(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < PROPERTY_ROUNDS; seed++) {
        Random random = {seed};
        Vector angles = {random_float(&random), random_float(&random), random_float(&random)};
        Vector scale = {random_float(&random) + 0.005F, random_float(&random) + 0.005F,
                        random_float(&random) + 0.005F};
        Matrix matrix = matrix_of((Transform){angles, quaternion_of_angles(angles), scale});
        Matrix again = matrix_of(transform_of(&matrix));
        for (int i = 0; i < 12; i++)
            assert_near(matrix.rows[i / 4][i % 4], again.rows[i / 4][i % 4]);
    }
}

static void test_number_formats(void **state)
{
    (void)state;
    static const struct {
        uint32_t format;
        uint8_t bytes[4];
        double value;
    } cases[] = {
        {0x10101, {0xFE}, -2},
        {0x10109, {0x81}, -1},
        {0x1010D, {51}, 0.2},
        {0x10215, {1, 1}, 257},
        {0x10219, {0xFF, 0x7F}, 1},
        {0x10231, {0x00, 0xC1}, -2.5},
        {0x10435, {0, 0, 0xC0, 0x3F}, 1.5},
        {0x4013C, {0, 0, 255, 0}, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(column_number(&(NifColumn){cases[i].bytes, 1, 4, cases[i].format}, 0, 0),
                    cases[i].value);
}

static void test_records_are_held_to_the_limits(void **state)
{
    (void)state;
    Error error;
    SCOPED Blob *deep = blob_copy(bytes_of_text("\x01"));
    for (int i = 0; i <= LIMIT_NESTING; i++)
        blob_u8(deep, 0x0F); /* a structure */
    assert_null(db_record_read(bytes_of(deep), &error));
    assert_int_equal(error.code, EFBIG);
    /* An array of 2^32 falses, which take no room. */
    assert_null(db_record_read(bytes_of_text("\x01\x1F\x80\x80\x80\x80\x80\x01\x07"), &error));
    assert_int_equal(error.code, EFBIG);
    assert_null(db_record_read(bytes_of_text("\x01\x0E\x09short"), &error));
    assert_contains(error.text, "offset 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keys_of_each_type),
        cmocka_unit_test(test_a_spline_of_four_points_is_a_bezier_curve),
        cmocka_unit_test(test_angles_turn_about_x_first),
        cmocka_unit_test(test_rotations_blend_the_short_way),
        cmocka_unit_test(test_a_matrix_comes_apart_into_its_transform),
        cmocka_unit_test(test_number_formats),
        cmocka_unit_test(test_records_are_held_to_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
