/* The demo's clips: compact B-splines for the joints, keys for the hips, and a flag for the staff.
 */
#include "rift_figure.h"

#include "creaturefs/rift/nif_writer.h"

#include <float.h>
#include <math.h>

#define STOPS 5
#define POINTS 17
#define NO_HANDLE 0xFFFF

enum { X, Y, Z };
enum { LOOP = 0, CLAMP = 2 };
enum { CHANNEL_BOOL = 2, CHANNEL_VECTOR = 4, CHANNEL_ROTATION = 5, CHANNEL_CONSTANT = 0x40 };

static const struct {
    float seconds;
    uint32_t cycle;
    bool with_staff;
    float sinking[STOPS]; /* of the hips */
} motions[] = {
    [RIFT_IDLE] = {2, LOOP, false, {0, 0.01F, 0.02F, 0.01F, 0}},
    [RIFT_RUN] = {0.8F, LOOP, false, {0.06F, -0.03F, 0.06F, -0.03F, 0.06F}},
    [RIFT_WAVE] = {1.6F, CLAMP, false, {0}},
    [RIFT_DIE] = {1.2F, CLAMP, false, {0, 0.02F, 0.25F, 0.68F, 0.7F}},
    [RIFT_GUARD] = {2, LOOP, true, {0.03F, 0.04F, 0.05F, 0.04F, 0.03F}},
    [RIFT_STRIKE] = {1, CLAMP, true, {0.03F, 0, 0.12F, 0.1F, 0.03F}},
};

/* A joint turns about one axis, through these degrees at even steps of the clip. About x, a limb
 * that hangs swings back. */
static const struct {
    RiftMotion motion;
    RiftJoint joint;
    int axis;
    float degrees[STOPS];
} swings[] = {
    {RIFT_IDLE, JOINT_CHEST, X, {0, 2, 4, 2, 0}},
    {RIFT_IDLE, JOINT_HEAD, Y, {0, 25, 0, -25, 0}},
    {RIFT_IDLE, JOINT_TAIL, Y, {-20, 0, 20, 0, -20}},
    {RIFT_IDLE, JOINT_TAIL_TIP, Y, {0, -25, 0, 25, 0}},
    {RIFT_IDLE, JOINT_LEFT_FOREARM, X, {-15, -20, -25, -20, -15}},
    {RIFT_IDLE, JOINT_RIGHT_FOREARM, X, {-15, -20, -25, -20, -15}},

    {RIFT_RUN, JOINT_CHEST, X, {16, 12, 16, 12, 16}},
    {RIFT_RUN, JOINT_TAIL, X, {20, 35, 20, 35, 20}},
    {RIFT_RUN, JOINT_LEFT_THIGH, X, {-55, -10, 35, -15, -55}},
    {RIFT_RUN, JOINT_RIGHT_THIGH, X, {35, -15, -55, -10, 35}},
    {RIFT_RUN, JOINT_LEFT_SHIN, X, {25, 20, 40, 110, 25}},
    {RIFT_RUN, JOINT_RIGHT_SHIN, X, {40, 110, 25, 20, 40}},
    {RIFT_RUN, JOINT_LEFT_ARM, X, {45, 0, -50, 0, 45}},
    {RIFT_RUN, JOINT_RIGHT_ARM, X, {-50, 0, 45, 0, -50}},
    {RIFT_RUN, JOINT_LEFT_FOREARM, X, {-60, -75, -90, -75, -60}},
    {RIFT_RUN, JOINT_RIGHT_FOREARM, X, {-90, -75, -60, -75, -90}},

    {RIFT_WAVE, JOINT_LEFT_ARM, Z, {0, 125, 110, 125, 0}},
    {RIFT_WAVE, JOINT_LEFT_FOREARM, Z, {0, 60, -15, 60, 0}},
    {RIFT_WAVE, JOINT_HEAD, Z, {0, 10, 12, 10, 0}},
    {RIFT_WAVE, JOINT_TAIL, Y, {0, 35, -35, 35, 0}},

    {RIFT_DIE, JOINT_HIPS, X, {0, -10, 35, 86, 88}},
    {RIFT_DIE, JOINT_HEAD, X, {0, -30, 10, -45, -40}},
    {RIFT_DIE, JOINT_TAIL, X, {0, 20, 10, -40, -60}},
    {RIFT_DIE, JOINT_LEFT_ARM, Z, {0, 40, 70, 100, 105}},
    {RIFT_DIE, JOINT_RIGHT_ARM, Z, {0, -50, -60, -40, -35}},
    {RIFT_DIE, JOINT_LEFT_SHIN, X, {0, 10, 50, 40, 5}},

    {RIFT_GUARD, JOINT_CHEST, Y, {-12, -8, -4, -8, -12}},
    {RIFT_GUARD, JOINT_RIGHT_ARM, X, {-10, -12, -14, -12, -10}},
    {RIFT_GUARD, JOINT_RIGHT_FOREARM, X, {-60, -64, -68, -64, -60}},
    {RIFT_GUARD, JOINT_LEFT_FOREARM, X, {-70, -75, -80, -75, -70}},
    {RIFT_GUARD, JOINT_LEFT_THIGH, X, {-22, -24, -26, -24, -22}},
    {RIFT_GUARD, JOINT_LEFT_SHIN, X, {22, 25, 28, 25, 22}},
    {RIFT_GUARD, JOINT_RIGHT_THIGH, X, {12, 13, 14, 13, 12}},
    {RIFT_GUARD, JOINT_TAIL, Y, {15, 0, -15, 0, 15}},

    {RIFT_STRIKE, JOINT_CHEST, X, {0, -18, 25, 20, 0}},
    {RIFT_STRIKE, JOINT_RIGHT_ARM, X, {-10, -140, -70, -50, -10}},
    {RIFT_STRIKE, JOINT_RIGHT_FOREARM, X, {-60, -50, -5, -10, -60}},
    {RIFT_STRIKE, JOINT_RIGHT_HAND, X, {0, 20, 60, 45, 0}},
    {RIFT_STRIKE, JOINT_LEFT_ARM, X, {0, -40, 35, 30, 0}},
    {RIFT_STRIKE, JOINT_LEFT_THIGH, X, {-22, -10, -50, -45, -22}},
    {RIFT_STRIKE, JOINT_LEFT_SHIN, X, {22, 15, 50, 45, 22}},
    {RIFT_STRIKE, JOINT_RIGHT_THIGH, X, {12, 5, 30, 28, 12}},
    {RIFT_STRIKE, JOINT_TAIL, X, {0, -15, 40, 25, 0}},
};

/* The first blocks of every clip. */
enum { SEQUENCE_BLOCK, POINTS_BLOCK, BASIS_BLOCK };

typedef struct {
    NifWriter *writer;
    RiftMotion motion;
    Blob *evaluators, *points;
} Choreography;

static Blob *add_evaluator(Choreography *clip, const char *type, const char *node,
                           const char *controller, uint32_t channels)
{
    Blob *body;
    nif_put_i32(clip->evaluators, nif_writer_add(clip->writer, type, &body));
    const char *const names[] = {node, NULL, controller, NULL, NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nif_writer_string(clip->writer, body, names[i]);
    blob_u32(body, channels);
    return body;
}

static void put_empty_pose(Blob *body)
{
    for (int i = 0; i < 8; i++)
        blob_f32(body, -FLT_MAX);
}

static float between_stops(const float *stops, int point)
{
    float place = (float)point * (STOPS - 1) / (POINTS - 1);
    int before = MIN((int)place, STOPS - 2);
    return stops[before] + (stops[before + 1] - stops[before]) * (place - (float)before);
}

static void find_quaternion(float degrees, int axis, float quaternion[4])
{
    float half = degrees * (float)M_PI / 360;
    quaternion[0] = cosf(half);
    for (int i = X; i <= Z; i++)
        quaternion[1 + i] = i == axis ? sinf(half) : 0;
}

static void add_spline(Choreography *clip, RiftJoint joint, int axis, const float *degrees)
{
    Blob *body = add_evaluator(clip, "NiBSplineCompTransformEvaluator", rift_bones[joint].name,
                               "NiTransformController", CHANNEL_ROTATION << 8);
    put_floats(body, (float[]){0, motions[clip->motion].seconds}, 2);
    blob_u32(body, POINTS_BLOCK);
    blob_u32(body, BASIS_BLOCK);
    put_empty_pose(body);
    blob_u32(body, NO_HANDLE);
    blob_u32(body, clip->points->size / 2);
    blob_u32(body, NO_HANDLE);
    put_floats(body, (float[]){0, 0, 0, 1, 0, 0}, 6); /* rotations range over 0 +- 1 */
    for (int point = 0; point < POINTS; point++) {
        float quaternion[4];
        find_quaternion(between_stops(degrees, point), axis, quaternion);
        for (size_t i = 0; i < COUNT_OF(quaternion); i++)
            blob_i16(clip->points, (int)lroundf(quaternion[i] * INT16_MAX));
    }
}

/* Begins a group of linear keys, or goes on to the next key. */
static void put_key_time(const Choreography *clip, Blob *keys, int stop)
{
    if (!stop) {
        blob_u32(keys, STOPS);
        blob_u32(keys, 1);
    }
    blob_f32(keys, motions[clip->motion].seconds * (float)stop / (STOPS - 1));
}

static void add_hips(Choreography *clip, int axis, const float *degrees)
{
    Blob *keys,
        *body = add_evaluator(clip, "NiTransformEvaluator", rift_bones[JOINT_HIPS].name,
                              "NiTransformController", CHANNEL_VECTOR | CHANNEL_ROTATION << 8);
    put_empty_pose(body);
    nif_put_i32(body, nif_writer_add(clip->writer, "NiTransformData", &keys));
    float value[4];
    for (int stop = 0; stop < STOPS; stop++) {
        put_key_time(clip, keys, stop);
        find_quaternion(degrees[stop], axis, value);
        put_floats(keys, value, 4);
    }
    for (int stop = 0; stop < STOPS; stop++) {
        put_key_time(clip, keys, stop);
        rift_bone_offset(JOINT_HIPS, value);
        value[Y] -= motions[clip->motion].sinking[stop];
        put_floats(keys, value, 3);
    }
    blob_u32(keys, 0); /* no scale keys */
}

static void add_tracks(Choreography *clip)
{
    const float upright[STOPS] = {0}, *hips = upright;
    int hips_axis = X;
    for (size_t i = 0; i < COUNT_OF(swings); i++) {
        if (swings[i].motion != clip->motion)
            continue;
        if (swings[i].joint == JOINT_HIPS) {
            hips = swings[i].degrees;
            hips_axis = swings[i].axis;
        } else {
            add_spline(clip, swings[i].joint, swings[i].axis, swings[i].degrees);
        }
    }
    add_hips(clip, hips_axis, hips);
    Blob *flag = add_evaluator(clip, "NiConstBoolEvaluator", RIFT_STAFF_MESH, "NiVisController",
                               CHANNEL_BOOL | CHANNEL_CONSTANT);
    blob_f32(flag, motions[clip->motion].with_staff);
}

static int add_text_keys(const Choreography *clip)
{
    Blob *body;
    int block = nif_writer_add(clip->writer, "NiTextKeyExtraData", &body);
    nif_writer_string(clip->writer, body, NULL);
    blob_u32(body, 2);
    blob_f32(body, 0);
    nif_writer_string(clip->writer, body, "start");
    blob_f32(body, motions[clip->motion].seconds);
    nif_writer_string(clip->writer, body, "end");
    return block;
}

Blob *rift_demo_clip(RiftMotion motion, const char *name)
{
    SCOPED NifWriter *writer = nif_writer_new();
    SCOPED Blob *evaluators = blob_new(), *points = blob_new();
    Choreography clip = {writer, motion, evaluators, points};
    Blob *sequence, *arrays, *basis;
    nif_writer_add_root(writer, nif_writer_add(writer, "NiSequenceData", &sequence));
    nif_writer_add(writer, "NiBSplineData", &arrays);
    nif_writer_add(writer, "NiBSplineBasisData", &basis);
    add_tracks(&clip);

    blob_u32(basis, POINTS);
    blob_u32(arrays, 0); /* no floats */
    blob_u32(arrays, points->size / 2);
    blob_append(arrays, points->data, points->size);

    nif_writer_string(writer, sequence, name);
    blob_u32(sequence, evaluators->size / 4);
    blob_append(sequence, evaluators->data, evaluators->size);
    nif_put_i32(sequence, add_text_keys(&clip));
    blob_f32(sequence, motions[motion].seconds);
    blob_u32(sequence, motions[motion].cycle);
    blob_f32(sequence, 1);                     /* frequency */
    nif_writer_string(writer, sequence, NULL); /* no node carries the creature along */
    blob_u32(sequence, 0);
    return nif_writer_finish(writer);
}
