#include "mesh.h"

#include "rift/format/nif_geometry.h"
#include "submesh.h"

#define MOST_BONES 4096
#define LONGEST_MATERIAL_NAME 256
#define COST_OF_BONE 10 /* in vertices */

/* Where there are two, the later is the better: _BP is the bind pose of a skinned mesh. */
static const struct {
    const char *semantic;
    Attribute attribute;
} semantics[] = {
    {"INDEX", ATTRIBUTE_CORNERS},
    {"POSITION", ATTRIBUTE_POSITION},
    {"POSITION_BP", ATTRIBUTE_POSITION},
    {"NORMAL", ATTRIBUTE_NORMAL},
    {"NORMAL_BP", ATTRIBUTE_NORMAL},
    {"BLENDINDICES", ATTRIBUTE_BONES},
    {"BLENDWEIGHT", ATTRIBUTE_WEIGHTS},
    {"BONE_PALETTE", ATTRIBUTE_PALETTE},
    {"TEXCOORD", ATTRIBUTE_UV + MAP_SHADER},
    {"TEXCOORD", ATTRIBUTE_UV + MAP_BASE},
    {"TEXCOORD", ATTRIBUTE_UV + MAP_DECAL},
};

/* Where a mesh finds one attribute. */
typedef struct {
    size_t rank; /* its row in `semantics`, counted from 1; 0 if it has none */
    int32_t block;
    size_t component;
    Bytes regions; /* a u16 for each submesh */
} AttributeSupply;

Matrix read_placement(Reader *reader, bool translation_first)
{
    Vector fields[4];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = read_vector(reader);
    float scale = reader_f32(reader);
    const Vector *rows = fields + translation_first, t = fields[translation_first ? 0 : 3];
    return (Matrix){{{rows[0].x * scale, rows[0].y * scale, rows[0].z * scale, t.x},
                     {rows[1].x * scale, rows[1].y * scale, rows[1].z * scale, t.y},
                     {rows[2].x * scale, rows[2].y * scale, rows[2].z * scale, t.z}}};
}

bool mesh_set_bones(RiftModel *model, Mesh *mesh, Reader blocks, Error *error)
{
    size_t count = reader_left(&blocks) / 4;
    if (!model_count_elements(model, count * COST_OF_BONE, error))
        return false;
    if (count > MOST_BONES)
        return FAIL(error, EFBIG, "%zu bones are over the limit of %d", count, MOST_BONES);
    mesh->bones = object_alloc(model, count, sizeof *mesh->bones);
    mesh->bone_count = count;
    for (size_t i = 0; i < count; i++)
        mesh->bones[i].node = reader_u32(&blocks);
    return true;
}

bool mesh_bind_bone(Mesh *mesh, size_t bone, Reader *placement, Error *error)
{
    mesh->bones[bone].from_skin = read_placement(placement, false);
    return matrix_is_usable(&mesh->bones[bone].from_skin) ||
           FAIL(error, EDAMAGED, "the transform of bone %zu is not finite", bone);
}

static Bytes read_material(const Nif *nif, Reader *reader)
{
    Reader materials = nif_list(reader, 8);
    size_t active = reader_u32(reader);
    if (active < reader_left(&materials) / 8)
        reader_take(&materials, 8 * active);
    Bytes name = nif_string(nif, &materials);
    name.size = MIN(name.size, LONGEST_MATERIAL_NAME);
    reader_u8(reader); /* needs an update */
    return name;
}

/* A mesh may have several sets of an attribute. */
static uint32_t wanted_set(const Mesh *mesh, Attribute attribute)
{
    return attribute >= ATTRIBUTE_UV ? mesh->surface.maps[attribute - ATTRIBUTE_UV].uv_set : 0;
}

static void read_stream_use(const Nif *nif, Reader *reader, const Mesh *mesh,
                            AttributeSupply *supplies)
{
    AttributeSupply supply = {.block = reader_i32(reader)};
    bool per_instance = reader_u8(reader);
    supply.regions = reader_bytes(reader, 2 * (size_t)reader_u16(reader));
    for (Reader components = nif_list(reader, 8); reader_left(&components); supply.component++) {
        Bytes semantic = nif_string(nif, &components);
        uint32_t set = reader_u32(&components);
        for (supply.rank = 1; !per_instance && supply.rank <= COUNT_OF(semantics); supply.rank++) {
            Attribute attribute = semantics[supply.rank - 1].attribute;
            if (supply.rank > supplies[attribute].rank && set == wanted_set(mesh, attribute) &&
                bytes_equal(semantic, bytes_of_text(semantics[supply.rank - 1].semantic)))
                supplies[attribute] = supply;
        }
    }
}

static bool read_skin(RiftModel *model, const Nif *nif, int32_t block, Mesh *mesh, Error *error)
{
    Reader reader = nif_open(nif, block);
    nif_list(&reader, 2); /* two lists of points in the frame at which it runs */
    nif_list(&reader, 2);
    reader_take(&reader, 2 + 4 + PLACEMENT_SIZE); /* flags, and the skeleton's root */
    Reader bones = nif_list(&reader, 4);
    reader_holds(&reader, reader_left(&bones) / 4, PLACEMENT_SIZE);
    if (!nif_check(nif, block, &reader, error) || !mesh_set_bones(model, mesh, bones, error))
        return false;
    for (size_t i = 0; i < mesh->bone_count; i++)
        if (!mesh_bind_bone(mesh, i, &reader, error))
            return false;
    return true;
}

static bool find_column(const Nif *nif, const AttributeSupply *supply, size_t submesh,
                        NifColumn *column, Error *error)
{
    *column = (NifColumn){0};
    if (!supply->rank)
        return true;
    Reader regions = reader_at(supply->regions, 2 * submesh);
    size_t region = reader_u16(&regions);
    if (regions.failed)
        return FAIL(error, EDAMAGED, "it has no region in block %d", supply->block);
    NifStream stream;
    return stream_read(nif, supply->block, &stream, error) &&
           stream_column(&stream, region, supply->component, column, error);
}

static bool add_submesh(RiftModel *model, const Nif *nif, const AttributeSupply *supplies,
                        size_t index, Primitive primitive, Mesh *mesh, Error *error)
{
    NifColumn columns[ATTRIBUTE_COUNT];
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (!find_column(nif, &supplies[i], index, &columns[i], error))
            return false;
        bool can_do_without = i == ATTRIBUTE_NORMAL || i >= ATTRIBUTE_UV;
        if (supplies[i].rank && !columns[i].data && !can_do_without)
            return FAIL(error, ENOTSUP, "the numbers in block %d are packed in an unknown way",
                        supplies[i].block);
    }
    return submesh_add(model, mesh, columns, primitive, error);
}

bool mesh_read(RiftModel *model, const Nif *nif, Reader *reader, Mesh *mesh, Error *error)
{
    surface_name_material(&mesh->surface, read_material(nif, reader));
    uint32_t primitive = reader_u32(reader);
    size_t submesh_count = reader_u16(reader);
    reader_take(reader, 17); /* instancing, and a bounding sphere */
    AttributeSupply supplies[ATTRIBUTE_COUNT] = {0};
    for (size_t left = reader_u32(reader); left && !reader->failed; left--)
        read_stream_use(nif, reader, mesh, supplies);
    Reader modifiers = nif_list(reader, 4);
    if (reader->failed || !primitive_has_area(primitive) || !supplies[ATTRIBUTE_POSITION].rank)
        return true;
    while (reader_left(&modifiers) && !mesh->bones && supplies[ATTRIBUTE_BONES].rank) {
        int32_t block = reader_i32(&modifiers);
        if (nif_is(nif, block, "NiSkinningMeshModifier") &&
            !read_skin(model, nif, block, mesh, error))
            return false;
    }
    for (size_t i = 0; i < submesh_count; i++)
        if (!add_submesh(model, nif, supplies, i, (Primitive)primitive, mesh, error))
            return FAIL_IN(error, "submesh %zu", i);
    return true;
}
