#include "motion.h"

#define MOST_NODES 65536
/* Channels can share their keys, so a small file may hold any number. */
#define MOST_KEYS 12000000

static const char *const style_names[] = {
    [KEYS_LINEAR] = "LINEAR", [KEYS_STEP] = "STEP", [KEYS_CUBIC] = "CUBICSPLINE"};

typedef struct {
    const GlbFile *file;
    GltfMotion *motion;
    size_t key_count;
} MotionReader;

static const char *text_in(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

static void set_part(Transform *transform, size_t part, const float value[4])
{
    Quaternion rotation = {value[3], value[0], value[1], value[2]};
    if (part == PLACE_TRANSLATION)
        transform->translation = (Vector){value[0], value[1], value[2]};
    else if (part == PLACE_SCALE)
        transform->scale = (Vector){value[0], value[1], value[2]};
    else if (quaternion_normalise(&rotation))
        transform->rotation = rotation;
}

static bool read_numbers(const json_t *array, size_t count, float *numbers, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        const json_t *number = json_array_get(array, i);
        if (!json_is_number(number) || fabs(json_number_value(number)) >= LARGEST_USABLE)
            return FAIL(error, EDAMAGED, "its transform is not made of finite numbers");
        numbers[i] = (float)json_number_value(number);
    }
    return true;
}

static Matrix matrix_of_columns(const float cells[16])
{
    Matrix matrix;
    for (size_t cell = 0; cell < 12; cell++)
        matrix.rows[cell / 4][cell % 4] = cells[cell % 4 * 4 + cell / 4];
    return matrix;
}

static bool read_rest(const json_t *item, Transform *rest, Error *error)
{
    float numbers[16] = {0};
    const json_t *cells = json_object_get(item, "matrix");
    *rest = NO_TRANSFORM;
    if (cells) {
        if (!read_numbers(cells, COUNT_OF(numbers), numbers, error))
            return false;
        Matrix matrix = matrix_of_columns(numbers);
        *rest = transform_of(&matrix);
    }
    for (size_t part = 0; part < PART_COUNT; part++) {
        const json_t *value = json_object_get(item, gltf_parts[part].path);
        if (value && !read_numbers(value, gltf_parts[part].width, numbers, error))
            return false;
        if (value)
            set_part(rest, part, numbers);
    }
    return true;
}

/* Borrowed. */
static MotionNode *node_named_by(GltfMotion *motion, const json_t *index, Error *error)
{
    size_t at;
    if (!json_index(index, motion->node_count, &at))
        return FAIL_NULL(error, EDAMAGED, "it refers to none of the %zu nodes", motion->node_count);
    return &motion->nodes[at];
}

static bool read_node(GltfMotion *motion, const json_t *item, uint32_t index, Error *error)
{
    MotionNode *node = &motion->nodes[index];
    node->name = text_in(item, "name", "");
    node->has_mesh = json_object_get(item, "mesh");
    const json_t *children = json_object_get(item, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        MotionNode *child = node_named_by(motion, json_array_get(children, i), error);
        if (!child)
            return false;
        if (child->parent != NO_NODE)
            return FAIL(error, EDAMAGED, "one of its children has two parents");
        child->parent = index;
    }
    return read_rest(item, &node->rest, error);
}

static bool read_nodes(const GlbFile *file, GltfMotion *motion, Error *error)
{
    const json_t *items = json_object_get(file->document, "nodes");
    motion->node_count = json_array_size(items);
    if (motion->node_count > MOST_NODES)
        return FAIL(error, EFBIG, "its nodes are over the limit of %d", MOST_NODES);
    motion->nodes = object_alloc(motion, motion->node_count, sizeof *motion->nodes);
    for (size_t i = 0; i < motion->node_count; i++)
        motion->nodes[i].parent = NO_NODE;
    for (uint32_t i = 0; i < motion->node_count; i++)
        if (!read_node(motion, json_array_get(items, i), i, error))
            return FAIL_IN(error, "node %u", i);
    return true;
}

static bool read_skin(const GlbFile *file, GltfMotion *motion, const json_t *skin, Error *error)
{
    const json_t *joints = json_object_get(skin, "joints");
    const json_t *index = json_object_get(skin, "inverseBindMatrices");
    GlbAccessor binds = {0};
    if (index && !glb_accessor(file, index, 16, &binds, error))
        return false;
    for (size_t i = 0; i < json_array_size(joints); i++) {
        MotionNode *node = node_named_by(motion, json_array_get(joints, i), error);
        if (!node)
            return false;
        node->is_joint = true;
        if (i >= binds.count)
            continue;
        float cells[16];
        for (size_t cell = 0; cell < COUNT_OF(cells); cell++)
            cells[cell] = glb_number(&binds, i, cell);
        if (!node->from_skin)
            node->from_skin = object_alloc(motion, 1, sizeof(Matrix));
        *node->from_skin = matrix_of_columns(cells);
    }
    return true;
}

static bool check_keys(const Channel *channel, size_t width, Error *error)
{
    size_t count = channel->times.count;
    if (channel->values.count != (channel->style == KEYS_CUBIC ? 3 : 1) * count)
        return FAIL(error, EDAMAGED, "it has %zu times, but %zu values", count,
                    channel->values.count);
    for (size_t key = 0; key < count; key++) {
        float time = key_time(&channel->times, key);
        if (!is_usable(time) || time < (key ? key_time(&channel->times, key - 1) : 0))
            return FAIL(error, EDAMAGED,
                        "key %zu is at %g seconds: times must rise, from 0 or later", key, time);
    }
    for (size_t i = 0; i < channel->values.count * width; i++)
        if (!is_usable(glb_number(&channel->values, i / width, i % width)))
            return FAIL(error, EDAMAGED, "value %zu is not finite", i / width);
    return true;
}

static bool read_keys(MotionReader *reader, const json_t *sampler, size_t width, Channel *channel,
                      Error *error)
{
    const char *style = text_in(sampler, "interpolation", style_names[KEYS_LINEAR]);
    for (channel->style = 0; strcmp(style, style_names[channel->style]) != 0; channel->style++)
        if (channel->style == KEYS_CUBIC)
            return FAIL(error, ENOTSUP, "the interpolation \"%.40s\" is not known", style);
    if (!glb_accessor(reader->file, json_object_get(sampler, "input"), 1, &channel->times, error) ||
        !glb_accessor(reader->file, json_object_get(sampler, "output"), width, &channel->values,
                      error))
        return false;
    reader->key_count += channel->values.count;
    if (reader->key_count > MOST_KEYS)
        return FAIL(error, EFBIG, "the keys are over the limit of %d", MOST_KEYS);
    return check_keys(channel, width, error);
}

/* Channels of morph weights and of extensions are passed over. */
static bool read_channel(MotionReader *reader, const json_t *item, const json_t *samplers,
                         Error *error)
{
    const json_t *target = json_object_get(item, "target"),
                 *index = json_object_get(target, "node");
    size_t part = 0, sampler;
    while (part < PART_COUNT && strcmp(text_in(target, "path", ""), gltf_parts[part].path) != 0)
        part++;
    if (part == PART_COUNT || !index)
        return true;
    MotionNode *node = node_named_by(reader->motion, index, error);
    if (!node)
        return false;
    if (!json_index(json_object_get(item, "sampler"), json_array_size(samplers), &sampler))
        return FAIL(error, EDAMAGED, "it has no sampler");
    return read_keys(reader, json_array_get(samplers, sampler), gltf_parts[part].width,
                     &node->channels[part], error) ||
           FAIL_IN(error, "the %s of \"%.60s\"", gltf_parts[part].path, node->name);
}

static bool read_animation(const GlbFile *file, GltfMotion *motion, const char *title, Error *error)
{
    const json_t *all = json_object_get(file->document, "animations"), *chosen = NULL;
    motion->animation_count = json_array_size(all);
    for (size_t i = 0; i < motion->animation_count && !chosen; i++)
        if (motion->animation_count == 1 ||
            strcmp(text_in(json_array_get(all, i), "name", ""), title) == 0)
            chosen = json_array_get(all, i);
    if (!chosen && motion->animation_count)
        return FAIL(error, EINVAL, "it has %zu animations, and none is called \"%s\"",
                    motion->animation_count, title);
    motion->animation = text_in(chosen, "name", "");
    MotionReader reader = {file, motion, 0};
    const json_t *channels = json_object_get(chosen, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++)
        if (!read_channel(&reader, json_array_get(channels, i), json_object_get(chosen, "samplers"),
                          error))
            return FAIL_IN(error, "channel %zu", i);
    return true;
}

GltfMotion *motion_read(Bytes glb, const char *title, Error *error)
{
    SCOPED GltfMotion *motion = NEW(GltfMotion);
    const GlbFile *file = object_adopt(motion, glb_read(glb, error));
    if (!file || !read_nodes(file, motion, error))
        return NULL;
    const json_t *skins = json_object_get(file->document, "skins");
    for (size_t i = 0; i < json_array_size(skins); i++)
        if (!read_skin(file, motion, json_array_get(skins, i), error))
            return FAIL_IN_NULL(error, "skin %zu", i);
    if (!read_animation(file, motion, title, error))
        return NULL;
    return hold(motion);
}

size_t key_before(const GlbAccessor *times, float seconds)
{
    size_t low = 0, high = times->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (key_time(times, middle) <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* A cubic key is three values: the slope before it, itself, and the slope after it. */
static float cubic_between(const GlbAccessor *values, size_t key, size_t place, float f, float gap)
{
    float from = glb_number(values, 3 * key + 1, place),
          to = glb_number(values, 3 * key + 4, place);
    float out = glb_number(values, 3 * key + 2, place), in = glb_number(values, 3 * key + 3, place);
    return from + (to - from) * f * f * (3 - 2 * f) + gap * f * (f - 1) * ((f - 1) * out + f * in);
}

static Transform at_key(const Channel *channel, size_t part, size_t key, Transform transform)
{
    float value[4] = {0};
    for (size_t i = 0; i < gltf_parts[part].width; i++)
        value[i] =
            glb_number(&channel->values, channel->style == KEYS_CUBIC ? 3 * key + 1 : key, i);
    set_part(&transform, part, value);
    return transform;
}

static Quaternion turn_between(Quaternion a, Quaternion b, float f, TurnStyle style)
{
    b = quaternion_nearest(b, a);
    Quaternion q = {a.w + f * (b.w - a.w), a.x + f * (b.x - a.x), a.y + f * (b.y - a.y),
                    a.z + f * (b.z - a.z)};
    if (style == TURN_EVENLY)
        q = quaternion_between(a, b, f);
    quaternion_normalise(&q);
    return q;
}

static void apply_channel(const Channel *channel, size_t part, float seconds, TurnStyle style,
                          Transform *transform)
{
    size_t key = key_before(&channel->times, seconds);
    float start = key_time(&channel->times, key), value[4] = {0};
    *transform = at_key(channel, part, key, *transform);
    if (channel->style == KEYS_STEP || key + 1 == channel->times.count || seconds <= start)
        return;
    float gap = key_time(&channel->times, key + 1) - start, f = (seconds - start) / gap;
    if (channel->style == KEYS_LINEAR && part == PLACE_ROTATION) {
        Quaternion next = at_key(channel, part, key + 1, *transform).rotation;
        transform->rotation = turn_between(transform->rotation, next, f, style);
        return;
    }
    for (size_t i = 0; i < gltf_parts[part].width; i++)
        value[i] = channel->style == KEYS_CUBIC ? cubic_between(&channel->values, key, i, f, gap)
                                                : (1 - f) * glb_number(&channel->values, key, i) +
                                                      f * glb_number(&channel->values, key + 1, i);
    set_part(transform, part, value);
}

Transform motion_at(const MotionNode *node, float seconds, TurnStyle style)
{
    Transform transform = node->rest;
    for (size_t part = 0; part < PART_COUNT; part++)
        if (node->channels[part].times.count)
            apply_channel(&node->channels[part], part, seconds, style, &transform);
    return transform;
}

bool motion_moves(const MotionNode *node)
{
    for (size_t part = 0; part < PART_COUNT; part++)
        if (node->channels[part].times.count)
            return true;
    return false;
}
