#include "submesh.h"

/* Below this, a weight is what rounding left of nothing. */
#define LEAST_WEIGHT 1e-5F
/* In vertices. Meshes can share their blocks, so a small file may hold any number of them. */
#define COST_OF_SUBMESH 200

bool primitive_has_area(uint32_t primitive)
{
    return primitive == PRIMITIVE_TRIANGLES || primitive == PRIMITIVE_STRIP ||
           primitive == PRIMITIVE_QUADS;
}

static Vector vector_in(const NifColumn *column, size_t element)
{
    return (Vector){column_number(column, element, 0), column_number(column, element, 1),
                    column_number(column, element, 2)};
}

/* The bone that a vertex names in one of its places, or UINT32_MAX. */
static uint32_t bone_in(const NifColumn *columns, size_t element, size_t place)
{
    const NifColumn *palette = &columns[ATTRIBUTE_PALETTE];
    uint32_t index = column_index(&columns[ATTRIBUTE_BONES], element, place);
    if (!palette->data)
        return index;
    return index < palette->count ? column_index(palette, index, 0) : UINT32_MAX;
}

static void add_influence(Vertex *vertex, uint16_t bone, float weight)
{
    size_t place = 0;
    while (vertex->weights[place] > 0 && vertex->bones[place] != bone)
        place++;
    vertex->bones[place] = bone;
    vertex->weights[place] += weight;
}

static bool decode_influences(const NifColumn *columns, size_t element, size_t bone_count,
                              Vertex *vertex, Error *error)
{
    const NifColumn *weights = &columns[ATTRIBUTE_WEIGHTS];
    size_t stored = weights->data ? column_width(weights) : 0;
    size_t named = MIN(column_width(&columns[ATTRIBUTE_BONES]), INFLUENCES);
    float total = 0;
    /* The weight after the last that is stored is whatever the others leave. */
    for (size_t place = 0; place < named && place <= stored; place++) {
        float weight = place < stored ? column_number(weights, element, place) : 1 - total;
        if (!is_usable(weight) || weight < LEAST_WEIGHT)
            continue;
        uint32_t bone = bone_in(columns, element, place);
        if (bone >= bone_count && place == stored && total > 0)
            continue;
        if (bone >= bone_count)
            return FAIL(error, EDAMAGED, "vertex %zu follows a bone that the skin lacks", element);
        add_influence(vertex, (uint16_t)bone, weight);
        total += weight;
    }
    if (total == 0) {
        uint32_t bone = bone_in(columns, element, 0);
        add_influence(vertex, bone < bone_count ? (uint16_t)bone : 0, total = 1);
    }
    for (size_t place = 0; place < INFLUENCES; place++)
        vertex->weights[place] /= total;
    return true;
}

static bool decode_vertex(const NifColumn *columns, const Submesh *submesh, size_t element,
                          Error *error)
{
    Vertex *vertex = &submesh->vertices[element];
    vertex->position = vector_in(&columns[ATTRIBUTE_POSITION], element);
    if (submesh->has_normals)
        vertex->normal = vector_in(&columns[ATTRIBUTE_NORMAL], element);
    if (!vector_normalise(&vertex->normal))
        vertex->normal = (Vector){0, 1, 0};
    for (size_t map = 0; map < MAP_COUNT; map++) {
        for (size_t i = 0; submesh->has_uvs[map] && i < 2; i++) {
            float value = column_number(&columns[ATTRIBUTE_UV + map], element, i);
            vertex->uvs[map][i] = is_usable(value) ? value : 0;
        }
    }
    return vector_is_usable(vertex->position) ||
           FAIL(error, EDAMAGED, "the position of vertex %zu is not finite", element);
}

static size_t count_triangles(Primitive primitive, size_t indices)
{
    if (primitive == PRIMITIVE_STRIP)
        return indices < 3 ? 0 : indices - 2;
    return primitive == PRIMITIVE_QUADS ? indices / 4 * 2 : indices / 3;
}

/* Which of the stored indices is one corner of a triangle. */
static size_t place_of_corner(Primitive primitive, size_t triangle, size_t corner)
{
    bool is_odd = triangle % 2;
    if (primitive == PRIMITIVE_STRIP)
        return triangle + (is_odd ? 2 - corner : corner);
    if (primitive == PRIMITIVE_QUADS)
        return triangle / 2 * 4 + (corner && is_odd ? corner + 1 : corner);
    return 3 * triangle + corner;
}

static bool decode_triangles(RiftModel *model, const NifColumn *indices, Primitive primitive,
                             Submesh *submesh, Error *error)
{
    size_t width = indices->data ? column_width(indices) : 1;
    size_t stored = indices->data ? indices->count * width : submesh->vertex_count;
    size_t count = count_triangles(primitive, stored);
    if (!model_count_elements(model, count, error))
        return false;
    submesh->corners = object_alloc(model, 3 * count, sizeof *submesh->corners);
    for (size_t triangle = 0; triangle < count; triangle++) {
        uint32_t *corners = submesh->corners + submesh->corner_count;
        for (size_t i = 0; i < 3; i++) {
            size_t place = place_of_corner(primitive, triangle, i);
            corners[i] = indices->data ? column_index(indices, place / width, place % width)
                                       : (uint32_t)place;
            if (corners[i] >= submesh->vertex_count)
                return FAIL(error, EDAMAGED, "a triangle uses vertex %u of %zu", corners[i],
                            submesh->vertex_count);
        }
        /* Strips are joined by triangles with no area. */
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2])
            submesh->corner_count += 3;
    }
    return true;
}

static bool decode_submesh(RiftModel *model, const NifColumn *columns, Primitive primitive,
                           size_t bone_count, Submesh *submesh, Error *error)
{
    size_t count = columns[ATTRIBUTE_POSITION].count;
    const NifColumn *weights = &columns[ATTRIBUTE_WEIGHTS];
    *submesh =
        (Submesh){.vertex_count = count, .has_normals = columns[ATTRIBUTE_NORMAL].count >= count};
    for (size_t map = 0; map < MAP_COUNT; map++)
        submesh->has_uvs[map] = columns[ATTRIBUTE_UV + map].count >= count;
    if (bone_count &&
        (columns[ATTRIBUTE_BONES].count < count || (weights->data && weights->count < count)))
        return FAIL(error, EDAMAGED, "not all of its %zu vertices have bones and weights", count);
    if (!model_count_elements(model, COST_OF_SUBMESH + count, error))
        return false;
    submesh->vertices = object_alloc(model, count, sizeof *submesh->vertices);
    for (size_t i = 0; i < count; i++)
        if (!decode_vertex(columns, submesh, i, error) ||
            (bone_count &&
             !decode_influences(columns, i, bone_count, &submesh->vertices[i], error)))
            return false;
    return decode_triangles(model, &columns[ATTRIBUTE_CORNERS], primitive, submesh, error);
}

bool submesh_add(RiftModel *model, Mesh *mesh, const NifColumn *columns, Primitive primitive,
                 Error *error)
{
    Submesh submesh;
    if (!decode_submesh(model, columns, primitive, mesh->bone_count, &submesh, error))
        return false;
    if (submesh.corner_count)
        APPEND(model, mesh->submeshes, mesh->submesh_count) = submesh;
    return true;
}
