#include "model.h"

#include "creaturefs/base/hash.h"

#define MOST_ELEMENTS 2000000

RiftModel *model_new(void)
{
    RiftModel *model = NEW(RiftModel);
    model->by_name = object_adopt(model, map_new());
    return model;
}

uint32_t model_add_node(RiftModel *model, ModelNode node)
{
    APPEND(model, model->nodes, model->node_count) = node;
    uint64_t key = hash_bytes(0, node.name);
    if (node.name.size && !map_get(model->by_name, key)) {
        /* The nodes move as they grow, so the map cannot point at them. */
        uint32_t *index = object_alloc(model, 1, sizeof *index);
        *index = (uint32_t)model->node_count - 1;
        map_put(model->by_name, key, index);
    }
    return (uint32_t)model->node_count - 1;
}

RiftModel *model_copy(const RiftModel *model)
{
    RiftModel *copy = model_new();
    object_adopt(copy, hold(model));
    copy->element_count = model->element_count;
    for (size_t i = 0; i < model->node_count; i++)
        model_add_node(copy, model->nodes[i]);
    for (size_t i = 0; i < model->mesh_count; i++)
        APPEND(copy, copy->meshes, copy->mesh_count) = model->meshes[i];
    return copy;
}

uint32_t model_find(const RiftModel *model, Bytes name)
{
    const uint32_t *index = map_get(model->by_name, hash_bytes(0, name));
    return index ? *index : NO_NODE;
}

bool model_count_elements(RiftModel *model, uint64_t elements, Error *error)
{
    if (elements > MOST_ELEMENTS - model->element_count)
        return FAIL(error, EFBIG, "the model's vertices and triangles are over the limit of %d",
                    MOST_ELEMENTS);
    model->element_count += (size_t)elements;
    return true;
}
