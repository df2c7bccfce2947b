/* Reading a model from the nodes of a NIF. */
#include "model.h"

#include "creaturefs/base/limits.h"
#include "mesh.h"

#define MOST_NODES 16384
#define LONGEST_NAME 1024
#define FLAG_HIDDEN 1
/* Epic Mickey 2 has its own NiMesh. */
#define UNREAD_MESH_VERSION NIF_VERSION(20, 6, 5, 0)

typedef struct {
    const char *type;
    bool shows_one_child;
} BranchType;

/* All of these begin as a NiNode does. */
static const BranchType branch_types[] = {
    {"NiNode", false},    {"NiBillboardNode", false}, {"NiSortAdjustNode", false},
    {"NiBSPNode", false}, {"NiSwitchNode", true},     {"NiLODNode", true},
};

static const char *const older_geometry[] = {"NiTriShape", "NiTriStrips"};

typedef enum { BLOCK_UNSEEN, BLOCK_OPEN, BLOCK_DONE } BlockState;

typedef struct {
    BlockState state;
    uint32_t node;
} BlockVisit;

typedef struct {
    const Nif *nif;
    RiftModel *model;
    BlockVisit *visits; /* one for each block */
} NodeWalk;

static const BranchType *branch_type(const Nif *nif, int64_t block)
{
    for (size_t i = 0; i < COUNT_OF(branch_types); i++)
        if (nif_is(nif, block, branch_types[i].type))
            return &branch_types[i];
    return NULL;
}

/* Reads what nodes and meshes begin with. */
static bool read_node(const Nif *nif, Reader *reader, ModelNode *node, Reader *extras, Error *error)
{
    node->name = nif_string(nif, reader);
    node->name.size = MIN(node->name.size, LONGEST_NAME);
    *extras = nif_list(reader, 4);
    reader_i32(reader); /* controller */
    node->hidden |= reader_u16(reader) & FLAG_HIDDEN;
    Matrix matrix = read_placement(reader, true);
    nif_list(reader, 4); /* properties */
    reader_i32(reader);  /* collision object */
    if (!matrix_is_usable(&matrix))
        return FAIL(error, EDAMAGED, "its transform is not made of finite numbers");
    node->transform = transform_of(&matrix);
    return true;
}

static bool visit(NodeWalk *walk, int32_t block, ModelNode node, int depth, Error *error);

static bool visit_children(NodeWalk *walk, int32_t block, Reader children, int depth, Error *error)
{
    ModelNode child = {.parent = walk->visits[block].node};
    while (reader_left(&children)) {
        size_t before = walk->model->node_count;
        if (!visit(walk, reader_i32(&children), child, depth + 1, error))
            return false;
        if (walk->model->node_count > before)
            child.hidden = branch_type(walk->nif, block)->shows_one_child;
    }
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
static bool visit(NodeWalk *walk, int32_t block, ModelNode node, int depth, Error *error)
{
    const Nif *nif = walk->nif;
    node.is_mesh = nif_is(nif, block, "NiMesh");
    if ((!node.is_mesh && !branch_type(nif, block)) || walk->visits[block].state == BLOCK_DONE)
        return true;
    Reader reader = nif_open(nif, block), extras;
    if (!check_visit(walk, block, depth, error) || !read_node(nif, &reader, &node, &extras, error))
        return nif_blame(nif, block, error);
    walk->visits[block] = (BlockVisit){BLOCK_OPEN, model_add_node(walk->model, node)};
    if (node.is_mesh && !mesh_read(walk->model, nif, &reader, extras, error))
        return nif_blame(nif, block, error);
    if (!node.is_mesh && !visit_children(walk, block, nif_list(&reader, 4), depth, error))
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
        if (branch_type(walk->nif, block)) {
            if (!visit(walk, block, loose, 0, error))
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
    for (size_t i = 0; !has_mesh && i < nif->type_count; i++)
        for (size_t j = 0; j < COUNT_OF(older_geometry); j++)
            if (bytes_equal(nif->types[i], bytes_of_text(older_geometry[j])))
                return FAIL(error, ENOTSUP, "geometry in %s is not read, only NiMesh",
                            older_geometry[j]);
    return nif_check_located(nif, error);
}

static bool read_tree(NodeWalk *walk, Error *error)
{
    for (Reader roots = reader_at(walk->nif->roots, 0); reader_left(&roots);)
        if (!visit(walk, reader_i32(&roots), (ModelNode){.parent = NO_NODE}, 0, error))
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
    NodeWalk walk = {nif, model, object_alloc(nif, nif->block_count, sizeof(BlockVisit))};
    if (check_kind(nif, error) && read_tree(&walk, error))
        return hold(model);
    nif_describe(nif, error);
    return NULL;
}
