/* Reading a model from the nodes of a NIF. */
#include "model.h"

#include "creaturefs/base/limits.h"
#include "mesh.h"
#include "tri_shape.h"

#define MOST_NODES 16384
#define LONGEST_NAME 1024
#define FLAG_HIDDEN 1
#define LEAST_SHEAR 0.01F /* the cosine between two axes */
/* Epic Mickey 2 has its own NiMesh. */
#define UNREAD_MESH_VERSION NIF_VERSION(20, 6, 5, 0)

typedef enum { SHOWS_ALL, SHOWS_ACTIVE, SHOWS_FIRST } ChildRule;

typedef struct {
    const char *type;
    ChildRule rule;
    /* NULL for a branch, which begins as a NiNode does. */
    bool (*read_mesh)(RiftModel *model, const Nif *nif, Reader *reader, Mesh *mesh, Error *error);
} ObjectType;

static const ObjectType object_types[] = {
    {"NiNode", .rule = SHOWS_ALL},
    {"NiBillboardNode", .rule = SHOWS_ALL},
    {"NiSortAdjustNode", .rule = SHOWS_ALL},
    {"NiBSPNode", .rule = SHOWS_ALL},
    {"NiTerrainNode", .rule = SHOWS_ALL},
    {"NiSwitchNode", .rule = SHOWS_ACTIVE},
    {"NiLODNode", .rule = SHOWS_FIRST},
    {"NiMesh", .read_mesh = mesh_read},
    {"NiTriShape", .read_mesh = tri_shape_read},
    {"NiTriStrips", .read_mesh = tri_shape_read},
};

typedef enum { BLOCK_UNSEEN, BLOCK_OPEN, BLOCK_DONE } BlockState;

typedef struct {
    BlockState state;
    uint32_t node;
} BlockVisit;

typedef struct {
    const Nif *nif;
    RiftModel *model;
    BlockVisit *visits; /* one for each block */
    SurfaceReader surfaces;
} NodeWalk;

/* What a block gets from its parent. */
typedef struct {
    uint32_t parent;
    bool hidden;
    int depth;
    Properties properties;
} Descent;

#define FROM_THE_TOP ((Descent){.parent = NO_NODE, .properties = NO_PROPERTIES})

static const ObjectType *object_type(const Nif *nif, int64_t block)
{
    for (size_t i = 0; i < COUNT_OF(object_types); i++)
        if (nif_is(nif, block, object_types[i].type))
            return &object_types[i];
    return NULL;
}

static bool is_sheared(const Matrix *m)
{
    Vector axes[3];
    for (size_t i = 0; i < 3; i++) {
        axes[i] = matrix_column(m, i);
        vector_normalise(&axes[i]);
    }
    for (size_t i = 0; i < 3; i++)
        if (fabsf(vector_dot(axes[i], axes[(i + 1) % 3])) > LEAST_SHEAR)
            return true;
    return false;
}

/* Reads what nodes and meshes begin with. */
static bool read_node(NodeWalk *walk, Reader *reader, ModelNode *node, Reader *extras,
                      Properties *properties, Error *error)
{
    node->name = nif_string(walk->nif, reader);
    node->name.size = MIN(node->name.size, LONGEST_NAME);
    *extras = nif_list(reader, 4);
    reader_i32(reader); /* controller */
    node->hidden |= reader_u16(reader) & FLAG_HIDDEN;
    Matrix matrix = read_placement(reader, true);
    properties_update(properties, walk->nif, nif_list(reader, 4));
    reader_i32(reader); /* collision object */
    if (!matrix_is_usable(&matrix))
        return FAIL(error, EDAMAGED, "its transform is not made of finite numbers");
    node->transform = transform_of(&matrix);
    if (is_sheared(&matrix))
        node->sheared = memcpy(object_alloc(walk->model, 1, sizeof matrix), &matrix, sizeof matrix);
    return true;
}

static bool visit(NodeWalk *walk, int32_t block, Descent descent, Error *error);

static bool visit_children(NodeWalk *walk, Reader *reader, ChildRule rule, Descent descent,
                           Error *error)
{
    Reader children = nif_list(reader, 4);
    size_t active = 0, before = walk->model->node_count;
    if (rule == SHOWS_ACTIVE) {
        nif_list(reader, 4); /* effects */
        reader_u16(reader);  /* flags */
        active = reader_u32(reader);
    }
    for (size_t place = 0; reader_left(&children); place++) {
        descent.hidden = (rule == SHOWS_ACTIVE && place != active) ||
                         (rule == SHOWS_FIRST && walk->model->node_count > before);
        if (!visit(walk, reader_i32(&children), descent, error))
            return false;
    }
    return true;
}

static bool add_mesh(NodeWalk *walk, const ObjectType *type, Reader *reader, Reader extras,
                     const Descent *descent, Error *error)
{
    RiftModel *model = walk->model;
    Mesh mesh = {.node = descent->parent,
                 .surface = surface_read(&walk->surfaces, descent->properties, extras)};
    if (!type->read_mesh(model, walk->nif, reader, &mesh, error))
        return false;
    if (mesh.submesh_count)
        APPEND(model, model->meshes, model->mesh_count) = mesh;
    return true;
}

static bool check_visit(const NodeWalk *walk, int32_t block, int depth, Error *error)
{
    if (walk->visits[block].state == BLOCK_OPEN)
        return FAIL(error, EDAMAGED, "it is its own descendant");
    if (depth >= LIMIT_NESTING)
        return FAIL(error, EFBIG, "nodes are nested over the limit of %d", LIMIT_NESTING);
    return walk->model->node_count < MOST_NODES ||
           FAIL(error, EFBIG, "the nodes are over the limit of %d", MOST_NODES);
}

/* Lights, cameras and particles are passed over, and a node with two parents stays with the first.
 */
static bool visit(NodeWalk *walk, int32_t block, Descent descent, Error *error)
{
    const Nif *nif = walk->nif;
    const ObjectType *type = object_type(nif, block);
    if (!type || walk->visits[block].state == BLOCK_DONE)
        return true;
    ModelNode node = {
        .parent = descent.parent, .hidden = descent.hidden, .is_mesh = type->read_mesh != NULL};
    Reader reader = nif_open(nif, block), extras;
    if (!check_visit(walk, block, descent.depth++, error) ||
        !read_node(walk, &reader, &node, &extras, &descent.properties, error))
        return nif_blame(nif, block, error);
    descent.parent = model_add_node(walk->model, node);
    walk->visits[block] = (BlockVisit){BLOCK_OPEN, descent.parent};
    if (node.is_mesh && !add_mesh(walk, type, &reader, extras, &descent, error))
        return nif_blame(nif, block, error);
    if (!node.is_mesh && !visit_children(walk, &reader, type->rule, descent, error))
        return false;
    walk->visits[block].state = BLOCK_DONE;
    return nif_check(nif, block, &reader, error);
}

/* Bones were read as block numbers, since a mesh may come before its skeleton. */
static bool resolve_bones(NodeWalk *walk, size_t mesh, Error *error)
{
    const ModelNode loose = {.parent = NO_NODE, .transform = NO_TRANSFORM};
    uint32_t stand_in = NO_NODE;
    for (size_t i = 0; i < walk->model->meshes[mesh].bone_count; i++) {
        Bone *bone = &walk->model->meshes[mesh].bones[i];
        int32_t block = (int32_t)bone->node;
        const ObjectType *type = object_type(walk->nif, block);
        if (type && !type->read_mesh) {
            if (!visit(walk, block, FROM_THE_TOP, error))
                return false;
            bone->node = walk->visits[block].node;
        } else {
            if (stand_in == NO_NODE)
                stand_in = model_add_node(walk->model, loose);
            bone->node = stand_in;
        }
    }
    return true;
}

static bool check_kind(const Nif *nif, Error *error)
{
    bool has_mesh = false;
    for (int64_t block = 0; block < (int64_t)nif->block_count; block++)
        has_mesh |= nif_is(nif, block, "NiMesh");
    if (has_mesh && nif->version == UNREAD_MESH_VERSION)
        return FAIL(error, ENOTSUP, "the NiMesh of this version is not read");
    return nif_check_located(nif, error);
}

static bool read_tree(NodeWalk *walk, Error *error)
{
    for (Reader roots = reader_at(walk->nif->roots, 0); reader_left(&roots);)
        if (!visit(walk, reader_i32(&roots), FROM_THE_TOP, error))
            return false;
    for (size_t i = 0; i < walk->model->mesh_count; i++)
        if (!resolve_bones(walk, i, error))
            return false;
    return walk->model->node_count || FAIL(error, ENOTSUP, "none of its roots is a node");
}

RiftModel *model_read(const Blob *content, Error *error)
{
    SCOPED Nif *nif = nif_read(bytes_of(content), error);
    if (!nif)
        return NULL;
    SCOPED RiftModel *model = model_new();
    object_adopt(model, hold(content));
    NodeWalk walk = {nif,
                     model,
                     object_alloc(nif, nif->block_count, sizeof(BlockVisit)),
                     {nif, model, object_adopt(nif, map_new())}};
    if (check_kind(nif, error) && read_tree(&walk, error))
        return hold(model);
    nif_describe(nif, error);
    return NULL;
}
