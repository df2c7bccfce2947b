/* Their arrays are laid out as the columns of a NiMesh, and decoded as those are. */
#include "tri_shape.h"

#include "mesh.h"
#include "rift/format/nif_geometry.h"
#include "submesh.h"

/* Blocks can be shared, so walking one counts as a vertex for every so many of its bytes. */
#define BYTES_PER_ELEMENT 64

enum {
    ONE_U16 = 0x10215,
    FOUR_U16 = 0x40218,
    TWO_F32 = 0x20436,
    THREE_F32 = 0x30437,
    FOUR_F32 = 0x40438
};

/* The heaviest bones of a vertex. */
typedef struct {
    uint16_t bones[INFLUENCES];
    float weights[INFLUENCES];
} Influences;

/* An object. */
typedef struct {
    RiftModel *model;
    const Nif *nif;
    NifShapeData data;
    Blob *corners;          /* u16, three for each triangle */
    Influences *influences; /* for each vertex of a skinned shape */
} Shape;

static bool open_block(const Shape *shape, int32_t block, const char *type, Reader *reader,
                       Error *error)
{
    *reader = nif_open(shape->nif, block);
    return nif_check_type(shape->nif, block, type, error) &&
           model_count_elements(shape->model, reader_left(reader) / BYTES_PER_ELEMENT, error);
}

/* Looks a number up in an array of u16. An empty one leaves numbers as they are. */
static uint16_t renumbered(Bytes table, size_t number)
{
    Reader entry = reader_at(table, 2 * number);
    uint16_t found = reader_u16(&entry);
    if (!table.size)
        return (uint16_t)number;
    return entry.failed ? UINT16_MAX : found;
}

static void add_strip(Blob *out, Reader *corners, size_t length, Bytes vertices)
{
    uint16_t older = 0, old = 0;
    for (size_t i = 0; i < length; i++) {
        uint16_t corner = renumbered(vertices, reader_u16(corners));
        if (i >= 2) {
            blob_u16(out, i % 2 ? old : older);
            blob_u16(out, i % 2 ? older : old);
            blob_u16(out, corner);
        }
        older = old;
        old = corner;
    }
}

static void add_faces(Shape *shape, NifFaces faces, Bytes vertices)
{
    Reader corners = reader_at(faces.corners, 0), lengths = reader_at(faces.strip_lengths, 0);
    while (reader_left(&corners))
        add_strip(shape->corners, &corners, lengths.size ? reader_u16(&lengths) : 3, vertices);
}

static void add_weight(Shape *shape, size_t vertex, uint16_t bone, float weight)
{
    if (vertex >= shape->data.vertex_count)
        return;
    Influences *influences = &shape->influences[vertex];
    size_t lightest = 0;
    for (size_t i = 0; i < INFLUENCES; i++) {
        /* A vertex on the border of two parts is in both. */
        if (influences->bones[i] == bone && influences->weights[i] > 0)
            return;
        if (influences->weights[i] < influences->weights[lightest])
            lightest = i;
    }
    if (weight > influences->weights[lightest]) {
        influences->bones[lightest] = bone;
        influences->weights[lightest] = weight;
    }
}

static void add_part_weights(Shape *shape, const NifSkinPart *part)
{
    Reader weights = reader_at(part->weights, 0), bones = reader_at(part->weight_bones, 0);
    for (size_t i = 0; reader_left(&weights); i++) {
        size_t bone = bones.size ? reader_u8(&bones) : i % part->weights_per_vertex;
        add_weight(shape, renumbered(part->vertices, i / part->weights_per_vertex),
                   renumbered(part->bones, bone), reader_f32(&weights));
    }
}

/* A partition repeats the weights and the triangles, and some files have them only there. */
static bool read_partition(Shape *shape, int32_t block, bool for_weights, Error *error)
{
    bool for_faces = !shape->corners->size;
    if (!for_weights && (!for_faces || block < 0))
        return true;
    Reader reader;
    if (!open_block(shape, block, "NiSkinPartition", &reader, error))
        return false;
    for (size_t left = reader_u32(&reader); left && !reader.failed; left--) {
        NifSkinPart part = nif_read_skin_part(&reader);
        if (for_weights)
            add_part_weights(shape, &part);
        if (for_faces)
            add_faces(shape, part.faces, part.vertices);
    }
    return nif_check(shape->nif, block, &reader, error);
}

static bool read_bones(Shape *shape, int32_t block, Mesh *mesh, bool *has_weights, Error *error)
{
    Reader reader;
    if (!open_block(shape, block, "NiSkinData", &reader, error))
        return false;
    NifSkinHead head = nif_read_skin_head(&reader);
    *has_weights = head.has_weights;
    if (head.bone_count != mesh->bone_count)
        return FAIL(error, EDAMAGED, "it has %zu bones, but block %d binds %zu", mesh->bone_count,
                    block, head.bone_count);
    for (size_t i = 0; i < head.bone_count; i++) {
        NifSkinBone bone = nif_read_skin_bone(&reader, head);
        Reader placement = reader_at(bone.placement, 0);
        if (!mesh_bind_bone(mesh, i, &placement, error))
            return false;
        for (Reader weights = reader_at(bone.weights, 0); reader_left(&weights);) {
            size_t vertex = reader_u16(&weights);
            add_weight(shape, vertex, (uint16_t)i, reader_f32(&weights));
        }
    }
    return nif_check(shape->nif, block, &reader, error);
}

static bool read_skin(Shape *shape, int32_t block, Mesh *mesh, Error *error)
{
    Reader reader;
    if (!open_block(shape, block, "NiSkinInstance", &reader, error))
        return false;
    int32_t data = reader_i32(&reader), partition = reader_i32(&reader);
    reader_i32(&reader); /* the skeleton's root */
    Reader bones = nif_list(&reader, 4);
    shape->influences = object_alloc(shape, shape->data.vertex_count, sizeof(Influences));
    bool has_weights;
    return nif_check(shape->nif, block, &reader, error) &&
           mesh_set_bones(shape->model, mesh, bones, error) &&
           read_bones(shape, data, mesh, &has_weights, error) &&
           read_partition(shape, partition, !has_weights, error);
}

static NifColumn column_of(Bytes array, size_t stride, uint32_t format)
{
    return (NifColumn){array.data, array.size / stride, stride, format};
}

static bool add_submesh(const Shape *shape, Mesh *mesh, Error *error)
{
    const NifShapeData *data = &shape->data;
    SCOPED Blob *bones = blob_new(), *weights = blob_new();
    for (size_t i = 0; shape->influences && i < data->vertex_count * INFLUENCES; i++) {
        blob_u16(bones, shape->influences[i / INFLUENCES].bones[i % INFLUENCES]);
        blob_f32(weights, shape->influences[i / INFLUENCES].weights[i % INFLUENCES]);
    }
    NifColumn columns[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_CORNERS] = column_of(bytes_of(shape->corners), 2, ONE_U16),
        [ATTRIBUTE_POSITION] = column_of(data->positions, 12, THREE_F32),
        [ATTRIBUTE_NORMAL] = column_of(data->normals, 12, THREE_F32),
        [ATTRIBUTE_BONES] = column_of(bytes_of(bones), 8, FOUR_U16),
        [ATTRIBUTE_WEIGHTS] = column_of(bytes_of(weights), 16, FOUR_F32),
    };
    size_t set_size = 8 * data->vertex_count;
    for (size_t map = 0; map < MAP_COUNT; map++) {
        Reader set = reader_at(data->uv_sets, mesh->surface.maps[map].uv_set * set_size);
        columns[ATTRIBUTE_UV + map] = column_of(reader_bytes(&set, set_size), 8, TWO_F32);
    }
    return submesh_add(shape->model, mesh, columns, PRIMITIVE_TRIANGLES, error);
}

bool tri_shape_read(RiftModel *model, const Nif *nif, Reader *reader, Mesh *mesh, Error *error)
{
    int32_t block = reader_i32(reader), skin = reader_i32(reader);
    if (reader->failed || block < 0)
        return true;
    SCOPED Shape *shape = NEW(Shape);
    *shape = (Shape){model, nif, .corners = object_adopt(shape, blob_new())};
    bool has_strips = nif_is(nif, block, "NiTriStripsData");
    Reader data;
    if (!open_block(shape, block, has_strips ? "NiTriStripsData" : "NiTriShapeData", &data, error))
        return false;
    shape->data = nif_read_shape_data(&data, has_strips);
    if (!nif_check(nif, block, &data, error))
        return false;
    if (!shape->data.positions.size)
        return true;
    add_faces(shape, shape->data.faces, (Bytes){0});
    if (skin >= 0 && !read_skin(shape, skin, mesh, error))
        return false;
    return add_submesh(shape, mesh, error);
}
