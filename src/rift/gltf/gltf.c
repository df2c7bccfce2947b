/* The model's nodes keep their numbers. One more, after them, holds its roots and turns them y up.
 */
#include "gltf.h"

#include "glb.h"
#include "materials.h"
#include "node_names.h"

#define SAMPLES_PER_SECOND 60
#define SLACK 0.01F                /* of a sample */
#define MOST_SAMPLED_NODES 2000000 /* nodes times samples */

typedef struct {
    const Rig *rig;
    Glb *glb;
    Materials *materials;
    Map *names;
    json_t *scene, *animation; /* borrowed from the document */
    json_int_t time_accessor;
    const Mesh **meshes; /* for each node, its mesh or NULL */
    float *times, *values;
    size_t sample_count;
} GltfWriter;

static size_t count_samples(float seconds)
{
    /* The slack keeps 1.000001 seconds from taking a sample more. */
    return (size_t)ceilf(seconds * SAMPLES_PER_SECOND - SLACK) + 1;
}

/* Blender rounds a clip's end down to a frame, so no sample may lie a hair before its own. */
static float time_of_sample(size_t sample, float seconds)
{
    if (seconds * SAMPLES_PER_SECOND < (float)sample - SLACK)
        return seconds;
    float time = (float)sample / SAMPLES_PER_SECOND;
    return (double)time * SAMPLES_PER_SECOND < (double)sample ? nextafterf(time, INFINITY) : time;
}

bool gltf_check(const RiftModel *model, float seconds, Error *error)
{
    return count_samples(seconds) * model->node_count <= MOST_SAMPLED_NODES ||
           FAIL(error, EFBIG, "%zu nodes over %g seconds are too much for glTF", model->node_count,
                seconds);
}

static void put_part(const Transform *transform, size_t part, float *out)
{
    Vector t = transform->translation, s = transform->scale;
    Quaternion q = transform->rotation;
    if (part == PLACE_TRANSLATION)
        memcpy(out, (float[]){t.x, t.y, t.z}, sizeof t);
    else if (part == PLACE_ROTATION)
        memcpy(out, (float[]){q.x, q.y, q.z, q.w}, sizeof q);
    else
        memcpy(out, (float[]){s.x, s.y, s.z}, sizeof s);
}

static json_t *node_at(const GltfWriter *writer, size_t index)
{
    return json_array_get(json_object_get(writer->glb->document, "nodes"), index);
}

static json_int_t add_node(GltfWriter *writer, Bytes name, const Transform *transform)
{
    size_t number = json_array_size(json_object_get(writer->glb->document, "nodes"));
    json_t *node = json_pack("{so}", "name", node_name_take(writer->names, name, number));
    for (size_t part = 0; transform && part < PART_COUNT; part++) {
        float values[4];
        put_part(transform, part, values);
        json_object_set_new(node, gltf_parts[part].path,
                            json_of_floats(values, gltf_parts[part].width));
    }
    return json_push(writer->glb->document, "nodes", node);
}

static bool is_skinned(const GltfWriter *writer, uint32_t node)
{
    return writer->meshes[node] && writer->meshes[node]->bone_count;
}

/* glTF cannot hide a node, so a rigid mesh shrinks to nothing while it does not show. */
static Transform transform_at(const GltfWriter *writer, uint32_t node, float seconds)
{
    Transform transform = rig_transform(writer->rig, node, seconds);
    if (writer->meshes[node] && !rig_shows(writer->rig, writer->meshes[node], seconds))
        transform.scale = vector_of(0);
    return transform;
}

static size_t count_shown(const GltfWriter *writer, const Mesh *mesh)
{
    size_t shown = 0;
    for (size_t i = 0; i < writer->sample_count; i++)
        shown += rig_shows(writer->rig, mesh, writer->times[i]);
    return shown;
}

/* A skinned mesh follows its bones alone, so glTF wants it at the top with no transform. */
static void add_nodes(GltfWriter *writer, UpAxis up, const char *title)
{
    const RiftModel *model = writer->rig->model;
    for (uint32_t i = 0; i < model->node_count; i++)
        node_name_reserve(writer->names, model->nodes[i].name);
    for (uint32_t i = 0; i < model->node_count; i++) {
        Transform stored = model->nodes[i].transform;
        if (writer->meshes[i] && !rig_shows(writer->rig, writer->meshes[i], 0))
            stored.scale = vector_of(0);
        add_node(writer, model->nodes[i].name, is_skinned(writer, i) ? NULL : &stored);
    }
    Transform upright = transform_upright(up);
    json_int_t top = add_node(writer, bytes_of_text(title), &upright);
    json_push(writer->scene, "nodes", json_integer(top));
    for (uint32_t i = 0; i < model->node_count; i++) {
        size_t parent = model->nodes[i].parent == NO_NODE ? (size_t)top : model->nodes[i].parent;
        if (is_skinned(writer, i))
            json_push(writer->scene, "nodes", json_integer(i));
        else
            json_push(node_at(writer, parent), "children", json_integer(i));
    }
}

static json_t *make_primitive(Glb *glb, const Mesh *mesh, const Submesh *submesh,
                              json_int_t material)
{
    bool skinned = mesh->bone_count;
    const Vertex *first = submesh->vertices;
    const struct {
        const char *name;
        bool present;
        const void *first;
        size_t width;
        GlbNumber number;
    } attributes[] = {
        {"POSITION", true, &first->position, 3, GLB_FLOAT},
        {"NORMAL", submesh->has_normals, &first->normal, 3, GLB_FLOAT},
        {"TEXCOORD_0", submesh->has_uvs[mesh->worn], first->uvs[mesh->worn], 2, GLB_FLOAT},
        {"JOINTS_0", skinned, first->bones, INFLUENCES, GLB_U16},
        {"WEIGHTS_0", skinned, first->weights, INFLUENCES, GLB_FLOAT},
    };
    json_t *accessors = json_object();
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        GlbArray array = {attributes[i].first,  submesh->vertex_count, sizeof(Vertex),
                          attributes[i].width,  attributes[i].number,  GLB_VERTICES,
                          .with_bounds = i == 0};
        if (attributes[i].present)
            json_object_set_new(accessors, attributes[i].name,
                                json_integer(glb_add_array(glb, array)));
    }
    GlbArray corners = {submesh->corners, submesh->corner_count, .width = 1, .number = GLB_U32,
                        .use = GLB_INDICES};
    return json_pack("{sosIsI}", "attributes", accessors, "indices", glb_add_array(glb, corners),
                     "material", material);
}

static json_int_t add_skin(GltfWriter *writer, const Mesh *mesh)
{
    json_t *skin = json_object();
    SCOPED Map *joined = map_new();
    SCOPED float *matrices = object_new(mesh->bone_count * 16 * sizeof(float));
    for (size_t i = 0; i < mesh->bone_count; i++) {
        const Bone *bone = &mesh->bones[i];
        json_int_t joint = bone->node;
        /* No node may be a joint twice, but a child that sits on it may stand in. */
        if (map_get(joined, bone->node)) {
            joint = add_node(writer, bytes_of_text(""), NULL);
            json_push(node_at(writer, bone->node), "children", json_integer(joint));
        }
        map_put(joined, bone->node, bone);
        json_push(skin, "joints", json_integer(joint));
        for (size_t cell = 0; cell < 12; cell++)
            matrices[16 * i + cell % 4 * 4 + cell / 4] = bone->from_skin.rows[cell / 4][cell % 4];
        matrices[16 * i + 15] = 1;
    }
    GlbArray array = {matrices, mesh->bone_count, .width = 16, .number = GLB_FLOAT};
    json_object_set_new(skin, "inverseBindMatrices",
                        json_integer(glb_add_array(writer->glb, array)));
    return json_push(writer->glb->document, "skins", skin);
}

static bool add_mesh(GltfWriter *writer, const Mesh *mesh, Error *error)
{
    /* Scale cannot hide a skinned mesh, so one that never shows is left out. */
    if (mesh->replaced || (mesh->bone_count && !count_shown(writer, mesh)))
        return true;
    json_int_t material;
    if (!materials_add(writer->materials, writer->rig->model, mesh, &material, error))
        return false;
    json_t *node = node_at(writer, mesh->node);
    json_t *entry = json_pack("{sO}", "name", json_object_get(node, "name"));
    for (size_t i = 0; i < mesh->submesh_count; i++)
        json_push(entry, "primitives",
                  make_primitive(writer->glb, mesh, &mesh->submeshes[i], material));
    json_object_set_new(node, "mesh",
                        json_integer(json_push(writer->glb->document, "meshes", entry)));
    if (mesh->bone_count)
        json_object_set_new(node, "skin", json_integer(add_skin(writer, mesh)));
    return true;
}

/* Blender loses or misplaces what hangs below a bone and is no joint. This skin, which no mesh
 * uses, makes a joint of every such node. */
static void add_skeleton(GltfWriter *writer)
{
    const RiftModel *model = writer->rig->model;
    json_t *skin = NULL;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].is_mesh)
            continue;
        if (!skin) {
            skin = json_object();
            json_push(writer->glb->document, "skins", skin);
        }
        json_push(skin, "joints", json_integer(i));
    }
}

static void begin_animation(GltfWriter *writer)
{
    writer->animation = json_pack("{sO}", "name", json_object_get(writer->scene, "name"));
    json_push(writer->glb->document, "animations", writer->animation);
    GlbArray times = {writer->times, writer->sample_count, .width = 1, .number = GLB_FLOAT,
                      .with_bounds = true};
    writer->time_accessor = glb_add_array(writer->glb, times);
}

static void add_channel(GltfWriter *writer, uint32_t node, size_t part, bool in_steps)
{
    const GltfPart *channel = &gltf_parts[part];
    if (!writer->animation)
        begin_animation(writer);
    Quaternion before = NO_ROTATION;
    for (size_t i = 0; i < writer->sample_count; i++) {
        Transform transform = transform_at(writer, node, writer->times[i]);
        if (i)
            transform.rotation = quaternion_nearest(transform.rotation, before);
        before = transform.rotation;
        put_part(&transform, part, writer->values + i * channel->width);
    }
    GlbArray values = {writer->values, writer->sample_count, .width = channel->width,
                       .number = GLB_FLOAT};
    json_t *sampler = json_pack("{sIsIss}", "input", writer->time_accessor, "output",
                                glb_add_array(writer->glb, values), "interpolation",
                                in_steps ? "STEP" : "LINEAR");
    json_push(writer->animation, "channels",
              json_pack("{sIs{sIss}}", "sampler", json_push(writer->animation, "samplers", sampler),
                        "target", "node", (json_int_t)node, "path", channel->path));
}

static void animate(GltfWriter *writer, uint32_t node)
{
    const ClipTrack *track = writer->rig->tracks[node].transform;
    size_t shown = writer->meshes[node] ? count_shown(writer, writer->meshes[node]) : 0;
    bool blinks = shown && shown < writer->sample_count;
    unsigned parts = (track ? track_parts(track) : 0) | (blinks ? PART_SCALE : 0U);
    for (size_t part = 0; part < PART_COUNT; part++)
        if (parts >> part & 1)
            add_channel(writer, node, part, blinks && part == PLACE_SCALE);
}

Blob *gltf_write(const Rig *rig, UpAxis up, const char *title, Cache *cache, Error *error)
{
    if (!gltf_check(rig->model, rig_seconds(rig), error))
        return NULL;
    const RiftModel *model = rig->model;
    SCOPED Glb *glb = glb_new();
    size_t count = count_samples(rig_seconds(rig));
    GltfWriter writer = {.rig = rig,
                         .glb = glb,
                         .names = object_adopt(glb, map_new()),
                         .materials = object_adopt(glb, materials_new(glb, cache)),
                         .scene = json_pack("{so}", "name", json_of_text(bytes_of_text(title))),
                         .meshes = object_alloc(glb, model->node_count, sizeof(Mesh *)),
                         .times = object_alloc(glb, count, sizeof(float)),
                         .values = object_alloc(glb, count, sizeof(Quaternion)),
                         .sample_count = count};
    json_object_set_new(glb->document, "scene",
                        json_integer(json_push(glb->document, "scenes", writer.scene)));
    for (size_t i = 1; i < count; i++)
        writer.times[i] = time_of_sample(i, rig_seconds(rig));
    for (size_t i = 0; i < model->mesh_count; i++)
        writer.meshes[model->meshes[i].node] = &model->meshes[i];

    add_nodes(&writer, up, title);
    for (size_t i = 0; i < model->mesh_count; i++)
        if (!add_mesh(&writer, &model->meshes[i], error))
            return NULL;
    add_skeleton(&writer);
    for (uint32_t node = 0; node < model->node_count; node++)
        if (!is_skinned(&writer, node))
            animate(&writer, node);
    return glb_finish(glb);
}
