#include "mesh.h"

#include "submesh.h"

#define MOST_BONES 4096
#define PLACEMENT_SIZE 52
#define LONGEST_MATERIAL_NAME 256
/* In vertices. Meshes can share their blocks, so a small file may hold any number of these. */
#define COST_OF_SUBMESH 200
#define COST_OF_BONE 10

/* Where there are two, the later is the better: _BP is the bind pose of a skinned mesh. */
static const struct {
    const char *semantic;
    Attribute attribute;
} semantics[] = {
    {"INDEX", ATTRIBUTE_CORNERS},        {"POSITION", ATTRIBUTE_POSITION},
    {"POSITION_BP", ATTRIBUTE_POSITION}, {"NORMAL", ATTRIBUTE_NORMAL},
    {"NORMAL_BP", ATTRIBUTE_NORMAL},     {"TEXCOORD", ATTRIBUTE_UV},
    {"BLENDINDICES", ATTRIBUTE_BONES},   {"BLENDWEIGHT", ATTRIBUTE_WEIGHTS},
    {"BONE_PALETTE", ATTRIBUTE_PALETTE},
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

static void read_scroll_rate(const Nif *nif, Reader extras, Mesh *mesh)
{
    while (reader_left(&extras)) {
        int32_t block = reader_i32(&extras);
        Reader reader = nif_open(nif, block);
        if (!nif_is(nif, block, "NiFloatsExtraData") ||
            !bytes_equal(nif_string(nif, &reader), bytes_of_text("tex0ScrollRate")))
            continue;
        Reader rates = nif_list(&reader, 4);
        mesh->scroll_rate[0] = reader_f32(&rates);
        mesh->scroll_rate[1] = reader_f32(&rates);
        mesh->scrolls =
            !rates.failed && is_usable(mesh->scroll_rate[0]) && is_usable(mesh->scroll_rate[1]);
    }
}

static void read_material(const Nif *nif, Reader *reader, Mesh *mesh)
{
    Reader materials = nif_list(reader, 8);
    size_t active = reader_u32(reader);
    if (active < reader_left(&materials) / 8)
        reader_take(&materials, 8 * active);
    mesh->material = nif_string(nif, &materials);
    mesh->material.size = MIN(mesh->material.size, LONGEST_MATERIAL_NAME);
    reader_u8(reader); /* needs an update */
}

static void read_stream_use(const Nif *nif, Reader *reader, AttributeSupply *supplies)
{
    AttributeSupply supply = {.block = reader_i32(reader)};
    bool per_instance = reader_u8(reader);
    supply.regions = reader_bytes(reader, 2 * (size_t)reader_u16(reader));
    for (Reader components = nif_list(reader, 8); reader_left(&components); supply.component++) {
        Bytes semantic = nif_string(nif, &components);
        if (reader_u32(&components) != 0 || per_instance)
            continue;
        for (supply.rank = 1; supply.rank <= COUNT_OF(semantics); supply.rank++) {
            AttributeSupply *best = &supplies[semantics[supply.rank - 1].attribute];
            if (supply.rank > best->rank &&
                bytes_equal(semantic, bytes_of_text(semantics[supply.rank - 1].semantic)))
                *best = supply;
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
    size_t count = reader_left(&bones) / 4;
    reader_holds(&reader, count, PLACEMENT_SIZE);
    if (!nif_check(nif, block, &reader, error) ||
        !model_count_elements(model, count * COST_OF_BONE, error))
        return false;
    if (count > MOST_BONES)
        return FAIL(error, EFBIG, "%zu bones are over the limit of %d", count, MOST_BONES);
    mesh->bones = object_alloc(model, count, sizeof *mesh->bones);
    mesh->bone_count = count;
    for (size_t i = 0; i < count; i++) {
        mesh->bones[i] = (Bone){reader_u32(&bones), read_placement(&reader, false)};
        if (!matrix_is_usable(&mesh->bones[i].from_skin))
            return FAIL(error, EDAMAGED, "the transform of bone %zu is not finite", i);
    }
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
        bool can_do_without = i == ATTRIBUTE_NORMAL || i == ATTRIBUTE_UV;
        if (supplies[i].rank && !columns[i].data && !can_do_without)
            return FAIL(error, ENOTSUP, "the numbers in block %d are packed in an unknown way",
                        supplies[i].block);
    }
    Submesh submesh;
    if (!model_count_elements(model, COST_OF_SUBMESH, error) ||
        !submesh_decode(model, columns, primitive, mesh->bone_count, &submesh, error))
        return false;
    if (submesh.corner_count)
        APPEND(model, mesh->submeshes, mesh->submesh_count) = submesh;
    return true;
}

bool mesh_read(RiftModel *model, const Nif *nif, Reader *reader, Reader extras, Error *error)
{
    Mesh mesh = {.node = (uint32_t)model->node_count - 1};
    read_scroll_rate(nif, extras, &mesh);
    read_material(nif, reader, &mesh);
    uint32_t primitive = reader_u32(reader);
    size_t submesh_count = reader_u16(reader);
    reader_take(reader, 17); /* instancing, and a bounding sphere */
    AttributeSupply supplies[ATTRIBUTE_COUNT] = {0};
    for (size_t left = reader_u32(reader); left && !reader->failed; left--)
        read_stream_use(nif, reader, supplies);
    Reader modifiers = nif_list(reader, 4);
    if (reader->failed || !primitive_has_area(primitive) || !supplies[ATTRIBUTE_POSITION].rank)
        return true;
    while (reader_left(&modifiers) && !mesh.bones && supplies[ATTRIBUTE_BONES].rank) {
        int32_t block = reader_i32(&modifiers);
        if (nif_is(nif, block, "NiSkinningMeshModifier") &&
            !read_skin(model, nif, block, &mesh, error))
            return false;
    }
    for (size_t i = 0; i < submesh_count; i++)
        if (!add_submesh(model, nif, supplies, i, (Primitive)primitive, &mesh, error))
            return FAIL_IN(error, "submesh %zu", i);
    if (mesh.submesh_count)
        APPEND(model, model->meshes, model->mesh_count) = mesh;
    return true;
}
