#include "nif_geometry.h"

#define SPHERE_SIZE 16
#define UV_SET_BITS 0x3FU
#define TANGENT_BITS 0xF000U

/* A byte says whether the array is there. */
static Bytes optional_array(Reader *reader, size_t size)
{
    return reader_bytes(reader, reader_u8(reader) ? size : 0);
}

static NifFaces read_faces(Reader *reader, size_t triangle_count, size_t strip_count)
{
    NifFaces faces = {.strip_lengths = reader_bytes(reader, 2 * strip_count)};
    size_t corner_count = strip_count ? 0 : 3 * triangle_count;
    for (Reader lengths = reader_at(faces.strip_lengths, 0); reader_left(&lengths);)
        corner_count += reader_u16(&lengths);
    faces.corners = optional_array(reader, 2 * corner_count);
    return faces;
}

NifShapeData nif_read_shape_data(Reader *reader, bool has_strips)
{
    reader_i32(reader); /* group */
    size_t count = reader_u16(reader);
    NifShapeData data = {.vertex_count = count};
    reader_take(reader, 2); /* what to keep and what to compress */
    data.positions = optional_array(reader, 12 * count);
    unsigned flags = reader_u16(reader);
    data.normals = optional_array(reader, 12 * count);
    reader_take(reader, flags & TANGENT_BITS ? 2 * data.normals.size : 0);
    reader_take(reader, SPHERE_SIZE);
    optional_array(reader, 16 * count); /* colours */
    data.uv_set_count = flags & UV_SET_BITS;
    data.uv_sets = reader_bytes(reader, data.uv_set_count * 8 * count);
    reader_take(reader, 6); /* how often it changes, and further data */
    size_t triangle_count = reader_u16(reader);
    if (has_strips) {
        data.faces = read_faces(reader, 0, reader_u16(reader));
    } else {
        reader_u32(reader); /* three times the triangles */
        data.faces = read_faces(reader, triangle_count, 0);
    }
    return data;
}

NifSkinHead nif_read_skin_head(Reader *reader)
{
    reader_take(reader, PLACEMENT_SIZE);
    NifSkinHead head = {.bone_count = reader_u32(reader)};
    head.has_weights = reader_u8(reader);
    return head;
}

NifSkinBone nif_read_skin_bone(Reader *reader, NifSkinHead head)
{
    NifSkinBone bone = {.placement = reader_bytes(reader, PLACEMENT_SIZE)};
    reader_take(reader, SPHERE_SIZE);
    size_t count = reader_u16(reader);
    bone.weights = reader_bytes(reader, head.has_weights ? 6 * count : 0);
    return bone;
}

NifSkinPart nif_read_skin_part(Reader *reader)
{
    NifSkinPart part = {.vertex_count = reader_u16(reader)};
    size_t triangle_count = reader_u16(reader), bone_count = reader_u16(reader);
    size_t strip_count = reader_u16(reader);
    part.weights_per_vertex = reader_u16(reader);
    size_t weight_count = part.vertex_count * part.weights_per_vertex;
    part.bones = reader_bytes(reader, 2 * bone_count);
    part.vertices = optional_array(reader, 2 * part.vertex_count);
    part.weights = optional_array(reader, 4 * weight_count);
    part.faces = read_faces(reader, triangle_count, strip_count);
    part.weight_bones = optional_array(reader, weight_count);
    return part;
}
