#include "posture.h"

enum { AXIS_X = 1, AXIS_Y = 2, AXIS_Z = 4 };

struct Posture {
    Matrix *worlds; /* of each node */
    const Mesh *mesh;
    Matrix *bones; /* of that mesh, from its skin to the world */
};

/* The game would carry the whole creature along. Height is kept, so that a jump still shows. */
static void hold_still(Vector *now, Vector start, unsigned axes, UpAxis up)
{
    axes &= up == UP_Y ? AXIS_X | AXIS_Z : AXIS_X | AXIS_Y;
    *now = (Vector){axes & AXIS_X ? start.x : now->x, axes & AXIS_Y ? start.y : now->y,
                    axes & AXIS_Z ? start.z : now->z};
}

Posture *posture_new(const Rig *rig, UpAxis up, float seconds)
{
    const RiftModel *model = rig->model;
    Posture *posture = NEW(Posture);
    posture->worlds = object_alloc(posture, model->node_count, sizeof(Matrix));
    Matrix upright = matrix_of(transform_upright(up));
    uint32_t traveller = rig->clip ? model_find(model, rig->clip->travelling_node) : NO_NODE;
    for (uint32_t node = 0; node < model->node_count; node++) {
        Transform transform = rig_transform(rig, node, seconds);
        if (rig->clip && node == traveller)
            hold_still(&transform.translation, rig_transform(rig, node, 0).translation,
                       rig->clip->travel_axes, up);
        Matrix local = matrix_of(transform);
        if (model->nodes[node].sheared && !rig->tracks[node].transform)
            local = *model->nodes[node].sheared;
        uint32_t parent = model->nodes[node].parent;
        posture->worlds[node] =
            matrix_product(parent == NO_NODE ? &upright : &posture->worlds[parent], &local);
    }
    return posture;
}

const Matrix *posture_world(const Posture *posture, uint32_t node)
{
    return &posture->worlds[node];
}

void posture_select(Posture *posture, const Mesh *mesh)
{
    posture->mesh = mesh;
    posture->bones = object_resize(posture, posture->bones, mesh->bone_count * sizeof(Matrix));
    for (size_t i = 0; i < mesh->bone_count; i++)
        posture->bones[i] =
            matrix_product(&posture->worlds[mesh->bones[i].node], &mesh->bones[i].from_skin);
}

static inline Vector blend(const Posture *posture, const Vertex *vertex, Vector value,
                           Vector (*apply)(const Matrix *, Vector))
{
    if (!posture->mesh->bone_count)
        return apply(&posture->worlds[posture->mesh->node], value);
    Vector sum = {0};
    for (size_t i = 0; i < INFLUENCES && vertex->weights[i] > 0; i++)
        sum = vector_add(sum, apply(&posture->bones[vertex->bones[i]], value), vertex->weights[i]);
    return sum;
}

Vector posture_position(const Posture *posture, const Vertex *vertex)
{
    return blend(posture, vertex, vertex->position, matrix_apply);
}

Vector posture_normal(const Posture *posture, const Vertex *vertex)
{
    return blend(posture, vertex, vertex->normal, matrix_turn);
}
