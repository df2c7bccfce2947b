/* The demo's models: tapered capsules, each skinned to a bone and blended into that bone's parent.
 */
#include "rift_figure.h"

#include "creaturefs/rift/nif_writer.h"

#include <math.h>

#define AROUND 10
#define RINGS 10 /* half of them in each cap */

enum {
    FORMAT_U16 = 0x10215,
    FORMAT_2_FLOATS = 0x20436,
    FORMAT_3_FLOATS = 0x30437,
    FORMAT_4_BYTES = 0x40108
};

const RiftBone rift_bones[JOINT_COUNT] = {
    [JOINT_ROOT] = {"Scene Root", JOINT_ROOT, {0, 0, 0}},
    [JOINT_HIPS] = {"hips_JNT", JOINT_ROOT, {0, 0.9F, 0}},
    [JOINT_CHEST] = {"chest_JNT", JOINT_HIPS, {0, 1.1F, 0}},
    [JOINT_HEAD] = {"head_JNT", JOINT_CHEST, {0, 1.55F, 0.03F}},
    [JOINT_TAIL] = {"tail_JNT", JOINT_HIPS, {0, 0.9F, -0.1F}},
    [JOINT_TAIL_TIP] = {"tail_tip_JNT", JOINT_TAIL, {0, 0.7F, -0.45F}},
    [JOINT_LEFT_ARM] = {"arm_l_JNT", JOINT_CHEST, {0.3F, 1.42F, 0}},
    [JOINT_LEFT_FOREARM] = {"forearm_l_JNT", JOINT_LEFT_ARM, {0.37F, 1.12F, 0}},
    [JOINT_RIGHT_ARM] = {"arm_r_JNT", JOINT_CHEST, {-0.3F, 1.42F, 0}},
    [JOINT_RIGHT_FOREARM] = {"forearm_r_JNT", JOINT_RIGHT_ARM, {-0.37F, 1.12F, 0}},
    [JOINT_RIGHT_HAND] = {"AP_r_hand", JOINT_RIGHT_FOREARM, {-0.39F, 0.82F, 0.02F}},
    [JOINT_LEFT_THIGH] = {"thigh_l_JNT", JOINT_HIPS, {0.13F, 0.86F, 0}},
    [JOINT_LEFT_SHIN] = {"shin_l_JNT", JOINT_LEFT_THIGH, {0.15F, 0.48F, 0.02F}},
    [JOINT_RIGHT_THIGH] = {"thigh_r_JNT", JOINT_HIPS, {-0.13F, 0.86F, 0}},
    [JOINT_RIGHT_SHIN] = {"shin_r_JNT", JOINT_RIGHT_THIGH, {-0.15F, 0.48F, 0.02F}},
    [JOINT_STAFF] = {"staff_JNT", JOINT_RIGHT_HAND, {-0.39F, 0.82F, 0.02F}},
};

/* Each piece is a mesh. */
static const struct {
    const char *name;
    DemoModel model;
} pieces[RIFT_PIECE_COUNT] = {
    [RIFT_SKIN] = {"sentinel_body_000_GEO", RIFT_SENTINEL},
    [RIFT_CLOTHES] = {"sentinel_tunic_000_GEO", RIFT_SENTINEL},
    [RIFT_HORNS] = {"sentinel_horns_000_GEO", RIFT_SENTINEL},
    [RIFT_STAFF] = {RIFT_STAFF_MESH, RIFT_SENTINEL},
    [RIFT_ARMOUR] = {"pauldrons_GEO", RIFT_PAULDRONS},
};

typedef struct {
    RiftPiece piece;
    RiftJoint joint;
    RiftJoint mirror; /* the joint of its twin on the right, or 0 for none */
    float ends[2][4]; /* x, y, z and radius */
    bool bends;       /* its first end half follows the joint's parent */
} Capsule;

static const Capsule capsules[] = {
    {RIFT_SKIN, JOINT_HEAD, 0, {{0, 1.66F, 0.03F, 0.15F}, {0, 1.6F, 0.27F, 0.08F}}, false},
    {RIFT_SKIN, JOINT_HEAD, 0, {{0, 1.45F, 0, 0.09F}, {0, 1.62F, 0.02F, 0.08F}}, true},
    {RIFT_SKIN, JOINT_TAIL, 0, {{0, 0.9F, -0.1F, 0.1F}, {0, 0.7F, -0.45F, 0.06F}}, true},
    {RIFT_SKIN, JOINT_TAIL_TIP, 0, {{0, 0.7F, -0.45F, 0.06F}, {0, 0.72F, -0.85F, 0.015F}}, true},
    {RIFT_SKIN,
     JOINT_LEFT_ARM,
     JOINT_RIGHT_ARM,
     {{0.3F, 1.42F, 0, 0.1F}, {0.37F, 1.12F, 0, 0.07F}},
     true},
    {RIFT_SKIN,
     JOINT_LEFT_FOREARM,
     JOINT_RIGHT_FOREARM,
     {{0.37F, 1.12F, 0, 0.07F}, {0.39F, 0.82F, 0.02F, 0.075F}},
     true},
    {RIFT_SKIN,
     JOINT_LEFT_SHIN,
     JOINT_RIGHT_SHIN,
     {{0.15F, 0.48F, 0.02F, 0.09F}, {0.15F, 0.1F, -0.02F, 0.06F}},
     true},
    {RIFT_SKIN,
     JOINT_LEFT_SHIN,
     JOINT_RIGHT_SHIN,
     {{0.15F, 0.07F, -0.02F, 0.07F}, {0.17F, 0.05F, 0.17F, 0.05F}},
     false},
    {RIFT_CLOTHES, JOINT_CHEST, 0, {{0, 0.95F, 0, 0.19F}, {0, 1.3F, 0, 0.24F}}, true},
    {RIFT_CLOTHES,
     JOINT_LEFT_THIGH,
     JOINT_RIGHT_THIGH,
     {{0.12F, 0.86F, 0, 0.13F}, {0.15F, 0.52F, 0.02F, 0.1F}},
     true},
    {RIFT_HORNS,
     JOINT_HEAD,
     JOINT_HEAD,
     {{0.09F, 1.75F, 0, 0.05F}, {0.24F, 1.96F, -0.12F, 0.01F}},
     false},
    {RIFT_HORNS,
     JOINT_HEAD,
     JOINT_HEAD,
     {{0.08F, 1.7F, 0.14F, 0.03F}, {0.08F, 1.71F, 0.15F, 0.03F}},
     false},
    {RIFT_STAFF,
     JOINT_STAFF,
     0,
     {{-0.39F, 0.82F, -0.6F, 0.025F}, {-0.39F, 0.82F, 0.9F, 0.03F}},
     false},
    {RIFT_STAFF,
     JOINT_STAFF,
     0,
     {{-0.39F, 0.82F, 0.93F, 0.09F}, {-0.39F, 0.82F, 1.12F, 0.02F}},
     false},
    {RIFT_ARMOUR,
     JOINT_LEFT_ARM,
     JOINT_RIGHT_ARM,
     {{0.28F, 1.47F, 0, 0.15F}, {0.39F, 1.39F, 0, 0.12F}},
     false},
    {RIFT_ARMOUR,
     JOINT_LEFT_ARM,
     JOINT_RIGHT_ARM,
     {{0.35F, 1.52F, 0, 0.06F}, {0.54F, 1.72F, 0, 0.01F}},
     false},
};

enum { INDICES, POSITIONS, NORMALS, UVS, BONES, WEIGHTS, PALETTE, STREAM_COUNT };

static const struct {
    const char *type, *semantic;
    uint32_t format;
    size_t size;
} streams[STREAM_COUNT] = {
    [INDICES] = {"NiDataStream\0010\00118", "INDEX", FORMAT_U16, 2},
    [POSITIONS] = {"NiDataStream\0011\00118", "POSITION_BP", FORMAT_3_FLOATS, 12},
    [NORMALS] = {"NiDataStream\0011\00118", "NORMAL_BP", FORMAT_3_FLOATS, 12},
    [UVS] = {"NiDataStream\0011\00118", "TEXCOORD", FORMAT_2_FLOATS, 8},
    [BONES] = {"NiDataStream\0011\00118", "BLENDINDICES", FORMAT_4_BYTES, 4},
    [WEIGHTS] = {"NiDataStream\0011\00118", "BLENDWEIGHT", FORMAT_3_FLOATS, 12},
    [PALETTE] = {"NiDataStream\0013\0013", "BONE_PALETTE", FORMAT_U16, 2},
};

static const float no_rotation[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1}, origin[3];

void put_floats(Blob *out, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        blob_f32(out, values[i]);
}

void rift_bone_offset(RiftJoint joint, float offset[3])
{
    for (size_t i = 0; i < 3; i++)
        offset[i] = rift_bones[joint].place[i] - rift_bones[rift_bones[joint].parent].place[i];
}

/* Fills in three directions at right angles, the first along the capsule. */
static void find_axes(const Capsule *capsule, float axes[3][3])
{
    const float *from = capsule->ends[0], *to = capsule->ends[1];
    float heading = atan2f(to[0] - from[0], to[2] - from[2]);
    float climb = atan2f(to[1] - from[1], hypotf(to[0] - from[0], to[2] - from[2]));
    for (size_t i = 0; i < 2; i++, climb += (float)M_PI_2) {
        axes[i][0] = cosf(climb) * sinf(heading);
        axes[i][1] = sinf(climb);
        axes[i][2] = cosf(climb) * cosf(heading);
    }
    axes[2][0] = -cosf(heading);
    axes[2][1] = 0;
    axes[2][2] = sinf(heading);
}

static void add_triangles(Blob *indices, size_t first)
{
    for (size_t at = 0; at < (RINGS - 1) * AROUND; at++) {
        size_t here = first + at, beside = here - at % AROUND + (at + 1) % AROUND;
        const size_t corners[] = {here,   beside,          here + AROUND,
                                  beside, beside + AROUND, here + AROUND};
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            blob_u16(indices, corners[i]);
    }
}

static void add_capsule(Blob *const *data, const Capsule *capsule)
{
    float axes[3][3];
    find_axes(capsule, axes);
    add_triangles(data[INDICES], data[POSITIONS]->size / streams[POSITIONS].size);
    for (int at = 0; at < RINGS * AROUND; at++) {
        int ring = at / AROUND, end = ring >= RINGS / 2;
        float latitude = (float)M_PI * (float)(ring - end) / (RINGS - 2);
        float longitude = 2 * (float)M_PI * (float)(at % AROUND) / AROUND;
        for (size_t i = 0; i < 3; i++) {
            float across = cosf(longitude) * axes[1][i] + sinf(longitude) * axes[2][i];
            float normal = sinf(latitude) * across - cosf(latitude) * axes[0][i];
            blob_f32(data[NORMALS], normal);
            blob_f32(data[POSITIONS], capsule->ends[end][i] + capsule->ends[end][3] * normal);
        }
        /* The pattern runs half way round and back, so that it has no seam. */
        blob_f32(data[UVS], fabsf(longitude / (float)M_PI - 1));
        float along = 0.25F * (latitude / (float)M_PI_2) + (end ? 0.5F : 0);
        blob_f32(data[UVS], rift_texture_v(capsule->piece, along));
        float share = capsule->bends && !end ? 0.5F : 0;
        blob_u32(data[BONES], capsule->joint | rift_bones[capsule->joint].parent << 8);
        put_floats(data[WEIGHTS], (float[]){1 - share, share, 0}, 3);
    }
}

static void fill_streams(Blob *const *data, RiftPiece piece)
{
    for (size_t i = 0; i < COUNT_OF(capsules); i++) {
        Capsule capsule = capsules[i];
        if (capsule.piece != piece)
            continue;
        add_capsule(data, &capsule);
        capsule.joint = capsule.mirror;
        capsule.ends[0][0] *= -1;
        capsule.ends[1][0] *= -1;
        if (capsule.mirror)
            add_capsule(data, &capsule);
    }
    for (size_t joint = 0; joint < JOINT_COUNT; joint++)
        blob_u16(data[PALETTE], joint);
}

/* Adds a block that begins as properties and textures do. */
static int add_unnamed(NifWriter *writer, const char *type, Blob **body)
{
    int block = nif_writer_add(writer, type, body);
    nif_writer_string(writer, *body, NULL);
    blob_u32(*body, 0);           /* extra data */
    nif_put_i32(*body, NIF_NONE); /* controller */
    return block;
}

static int add_texture(NifWriter *writer)
{
    Blob *body;
    int block = add_unnamed(writer, "NiSourceTexture", &body);
    blob_u8(body, 1); /* in a file */
    nif_writer_string(writer, body, RIFT_TEXTURE_FILE);
    nif_put_i32(body, NIF_NONE);
    blob_resize(body, body->size + 15); /* no wishes for how it is loaded */
    return block;
}

/* As in RIFT, the texture is a shader map, which the mesh's extra data chooses. */
static int add_texturing(NifWriter *writer)
{
    Blob *body;
    int block = add_unnamed(writer, "NiTexturingProperty", &body);
    blob_u16(body, 4); /* multiplied by the light */
    blob_u32(body, 9); /* fixed slots, all empty */
    blob_resize(body, body->size + 9);
    blob_u32(body, 1); /* one shader map */
    blob_u8(body, 1);
    nif_put_i32(body, add_texture(writer));
    blob_u16(body, 0x3200); /* filtered and repeated */
    blob_u16(body, 1);      /* anisotropy */
    blob_u8(body, 0);       /* no transform */
    blob_u32(body, 0);      /* id */
    return block;
}

static int add_map_choice(NifWriter *writer)
{
    Blob *body;
    int block = nif_writer_add(writer, "NiIntegerExtraData", &body);
    nif_writer_string(writer, body, "diffuseTexture");
    blob_u32(body, 0);
    return block;
}

static void put_node_start(NifWriter *writer, Blob *body, const char *name, const float place[3],
                           bool hidden, bool textured)
{
    nif_writer_string(writer, body, name);
    blob_u32(body, textured); /* extra data */
    if (textured)
        nif_put_i32(body, add_map_choice(writer));
    nif_put_i32(body, NIF_NONE); /* controller */
    blob_u16(body, hidden);
    put_floats(body, place, 3);
    put_floats(body, no_rotation, COUNT_OF(no_rotation));
    blob_f32(body, 1);
    blob_u32(body, textured); /* properties */
    if (textured)
        nif_put_i32(body, add_texturing(writer));
    nif_put_i32(body, NIF_NONE); /* collision object */
}

static void put_stream(NifWriter *writer, Blob *mesh, size_t kind, const Blob *data)
{
    Blob *body;
    nif_put_i32(mesh, nif_writer_add(writer, streams[kind].type, &body));
    blob_u8(mesh, 0);  /* not per instance */
    blob_u16(mesh, 1); /* one submesh, in region 0 */
    blob_u16(mesh, 0);
    blob_u32(mesh, 1); /* one component */
    nif_writer_string(writer, mesh, streams[kind].semantic);
    blob_u32(mesh, 0);

    /* Its size, how it is cloned, one region, and one format. */
    const size_t fields[] = {data->size,          0, 1, 0, data->size / streams[kind].size, 1,
                             streams[kind].format};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        blob_u32(body, fields[i]);
    blob_append(body, data->data, data->size);
    blob_u8(body, 1); /* streamable */
}

static void put_skin_transform(Blob *body, const float place[3])
{
    put_floats(body, no_rotation, COUNT_OF(no_rotation));
    put_floats(body, (float[]){-place[0], -place[1], -place[2], 1}, 4);
}

/* The joints are the first blocks, so their numbers are their references. */
static int add_skin(NifWriter *writer)
{
    Blob *body;
    int block = nif_writer_add(writer, "NiSkinningMeshModifier", &body);
    blob_resize(body, 10); /* no sync points and no flags */
    blob_u32(body, JOINT_ROOT);
    put_skin_transform(body, origin);
    blob_u32(body, JOINT_COUNT);
    for (size_t joint = 0; joint < JOINT_COUNT; joint++)
        blob_u32(body, joint);
    for (size_t joint = 0; joint < JOINT_COUNT; joint++)
        put_skin_transform(body, rift_bones[joint].place);
    return block;
}

/* The staff is hidden, until a clip shows it. */
static int add_mesh(NifWriter *writer, RiftPiece piece)
{
    Blob *body, *data[STREAM_COUNT];
    int block = nif_writer_add(writer, "NiMesh", &body);
    put_node_start(writer, body, pieces[piece].name, origin, piece == RIFT_STAFF, true);
    blob_u32(body, 0); /* no materials, and none active */
    nif_put_i32(body, NIF_NONE);
    blob_u8(body, 0);
    blob_u32(body, 0); /* triangles */
    blob_u16(body, 1); /* one submesh, not instanced */
    blob_u8(body, 0);
    put_floats(body, (float[]){0, 1, 0, 2}, 4); /* a bounding sphere */
    for (size_t i = 0; i < STREAM_COUNT; i++)
        data[i] = object_adopt(writer, blob_new());
    fill_streams(data, piece);
    blob_u32(body, STREAM_COUNT);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        put_stream(writer, body, i, data[i]);
    blob_u32(body, 1);
    nif_put_i32(body, add_skin(writer));
    return block;
}

Blob *rift_demo_model(DemoModel model)
{
    SCOPED NifWriter *writer = nif_writer_new();
    Blob *bodies[JOINT_COUNT];
    for (size_t joint = 0; joint < JOINT_COUNT; joint++)
        nif_writer_add(writer, "NiNode", &bodies[joint]);
    for (RiftJoint joint = 0; joint < JOINT_COUNT; joint++) {
        SCOPED Blob *children = blob_new();
        for (RiftJoint child = joint + 1; child < JOINT_COUNT; child++)
            if (rift_bones[child].parent == joint)
                blob_u32(children, child);
        for (RiftPiece piece = 0; joint == JOINT_ROOT && piece < RIFT_PIECE_COUNT; piece++)
            if (pieces[piece].model == model)
                nif_put_i32(children, add_mesh(writer, piece));
        float offset[3];
        rift_bone_offset(joint, offset);
        put_node_start(writer, bodies[joint], rift_bones[joint].name, offset, false, false);
        blob_u32(bodies[joint], children->size / 4);
        blob_append(bodies[joint], children->data, children->size);
        blob_u32(bodies[joint], 0); /* effects */
    }
    nif_writer_add_root(writer, JOINT_ROOT);
    return nif_writer_finish(writer);
}
