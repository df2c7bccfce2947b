/* Blender gives each bone axes of its own, which differ from ours by a constant turn. That turn is
 * found by comparing the saved rest pose with the pose that it was made from. Which pose that was
 * depends on the program and its settings, so each is tried, and the one is kept under which the
 * saved motion is most like the served one. */
#include "pairing.h"

#include "creaturefs/base/hash.h"
#include "rift/draw/posture.h"

#define SMALLEST_SCALE 1e-3F
/* At these differences a guess is half wrong. An edit seldom moves a joint within its parent, so
 * that counts for more than a turn. */
#define DOUBTFUL_DISTANCE 0.002F
#define DOUBTFUL_DEGREES 2.0F
#define WEIGHT_OF_TURN 0.25F

typedef enum { AXES_KEPT, AXES_FROM_BIND_POSE, AXES_FROM_REST_POSE, AXES_GUESS_COUNT } AxesGuess;

typedef struct {
    const RiftModel *model;
    const GltfMotion *served, *saved;
    Pairing *pairing;
    bool has_joints; /* Blender writes no skin for an armature that has no skinned mesh */
} Matching;

static bool match_names(Matching *matching, Error *error)
{
    const GltfMotion *served = matching->served, *saved = matching->saved;
    Pairing *pairing = matching->pairing;
    SCOPED Map *by_name = map_new();
    for (size_t i = 0; i < served->node_count; i++)
        map_put(by_name, hash_text(0, served->nodes[i].name), &served->nodes[i]);
    size_t matched = 0;
    for (const MotionNode *node = saved->nodes; node < saved->nodes + saved->node_count; node++) {
        const MotionNode *ours = map_get(by_name, hash_text(0, node->name));
        if (!ours) {
            APPEND(pairing, pairing->strangers, pairing->stranger_count) = node->name;
            continue;
        }
        size_t index = (size_t)(ours - served->nodes);
        if (index >= pairing->count)
            continue;
        matched++;
        if (matching->model->nodes[index].is_mesh) {
            pairing->pairs[index].saved_mesh = node;
            continue;
        }
        if (pairing->pairs[index].saved)
            return FAIL(error, EINVAL,
                        "two of its nodes are called \"%s\"; export one creature only", node->name);
        pairing->pairs[index].saved = node;
        matching->has_joints |= node->is_joint;
    }
    return matched || FAIL(error, EINVAL,
                           "none of its nodes has the name of one of this creature's; start from "
                           "the sequence.glb that is here");
}

static bool check_parents(const Matching *matching, Error *error)
{
    const Pairing *pairing = matching->pairing;
    SCOPED Map *matched = map_new();
    for (size_t i = 0; i < pairing->count; i++)
        if (pairing->pairs[i].saved)
            map_put(matched, key_of(pairing->pairs[i].saved), pairing);
    for (size_t i = 0; i < pairing->count; i++) {
        const NodePair *pair = &pairing->pairs[i];
        if (!pair->saved)
            continue;
        uint32_t ours = matching->model->nodes[i].parent, theirs = pair->saved->parent;
        const MotionNode *parent = theirs == NO_NODE ? NULL : &matching->saved->nodes[theirs];
        bool agrees = ours == NO_NODE ? !map_get(matched, key_of(parent))
                                      : parent && parent == pairing->pairs[ours].saved;
        if (!agrees)
            return FAIL(
                error, EINVAL,
                "\"%s\" hangs on \"%.60s\", and in the model on \"%s\"; a clip cannot change "
                "the skeleton",
                pair->saved->name, parent ? parent->name : "nothing",
                matching->served->nodes[pair->served->parent].name);
    }
    return true;
}

/* The size is the skeleton's, as the clip begins. */
static void find_units(Pairing *pairing, const Rig *rig)
{
    SCOPED Posture *posture = posture_new(rig, UP_Y, 0);
    Vector least = vector_of(INFINITY), most = vector_of(-INFINITY);
    for (uint32_t i = 0; i < pairing->count; i++) {
        Vector place = matrix_column(posture_world(posture, i), 3);
        least = vector_least(least, place);
        most = vector_most(most, place);
    }
    float size = vector_length(vector_add(most, least, -1));
    size = size > 0 && is_usable(size) ? size : 1;
    for (uint32_t i = 0; i < pairing->count; i++) {
        uint32_t parent = rig->model->nodes[i].parent;
        Vector scale =
            parent == NO_NODE ? vector_of(1) : transform_of(posture_world(posture, parent)).scale;
        pairing->pairs[i].unit = size / fmaxf(vector_length(scale) / sqrtf(3), SMALLEST_SCALE);
    }
}

static float largest_scale(const MotionNode *node)
{
    const GlbAccessor *times = &node->channels[PLACE_SCALE].times;
    float largest = times->count ? 0 : vector_length(node->rest.scale);
    for (size_t key = 0; key < times->count; key++)
        largest =
            fmaxf(largest, vector_length(motion_at(node, key_time(times, key), TURN_EVENLY).scale));
    return largest;
}

/* A joint's rotation in its parent when the skin was bound, or else at rest. */
static Quaternion bind_rotation(const GltfMotion *served, const MotionNode *node)
{
    const Matrix *from_parent = served->nodes[node->parent].from_skin;
    if (!node->from_skin || !from_parent)
        return node->rest.rotation;
    Matrix to_skin = matrix_inverse(node->from_skin);
    Matrix local = matrix_product(from_parent, &to_skin);
    return transform_of(&local).rotation;
}

/* `top` is the turn of the whole scene. */
static void guess_turns(Matching *matching, AxesGuess guess, Quaternion top)
{
    NodePair *pairs = matching->pairing->pairs;
    for (size_t i = 0; i < matching->pairing->count; i++) {
        NodePair *pair = &pairs[i];
        uint32_t parent = matching->model->nodes[i].parent;
        pair->parent_turn = parent == NO_NODE ? top : pairs[parent].turn;
        pair->turn = top;
        if (!pair->saved || guess == AXES_KEPT || (matching->has_joints && !pair->saved->is_joint))
            continue;
        Quaternion ours = guess == AXES_FROM_BIND_POSE
                              ? bind_rotation(matching->served, pair->served)
                              : pair->served->rest.rotation;
        Quaternion theirs = quaternion_product(pair->parent_turn, pair->saved->rest.rotation);
        pair->turn = quaternion_product(quaternion_inverse(ours), theirs);
        quaternion_normalise(&pair->turn);
    }
}

static float doubt_of(const Pairing *pairing, float seconds)
{
    float doubt = 0;
    for (const NodePair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        if (!pair->saved)
            continue;
        Differences apart = pair_differences(pair, motion_at(pair->served, seconds, TURN_EVENLY),
                                             pair_saved_at(pair, seconds));
        float distance = apart.of[PLACE_TRANSLATION], degrees = apart.of[PLACE_ROTATION];
        doubt += distance / (distance + DOUBTFUL_DISTANCE) +
                 WEIGHT_OF_TURN * degrees / (degrees + DOUBTFUL_DEGREES);
    }
    return doubt;
}

static void find_turns(Matching *matching, float seconds)
{
    /* The second is what Blender gives when "+Y Up" is not ticked. */
    const Quaternion tops[] = {NO_ROTATION, transform_upright(UP_Z).rotation};
    size_t best = 0;
    float least = INFINITY;
    for (size_t i = 0; i < COUNT_OF(tops) * AXES_GUESS_COUNT; i++) {
        guess_turns(matching, (AxesGuess)(i % AXES_GUESS_COUNT), tops[i / AXES_GUESS_COUNT]);
        float doubt = doubt_of(matching->pairing, 0) + doubt_of(matching->pairing, seconds / 2);
        /* A later guess has to be better by more than rounding. */
        if (doubt < least - 0.01F) {
            least = doubt;
            best = i;
        }
    }
    guess_turns(matching, (AxesGuess)(best % AXES_GUESS_COUNT), tops[best / AXES_GUESS_COUNT]);
}

Pairing *pairing_new(const Rig *rig, const GltfMotion *served, const GltfMotion *saved,
                     Error *error)
{
    SCOPED Pairing *pairing = NEW(Pairing);
    pairing->count = rig->model->node_count;
    pairing->pairs = object_alloc(pairing, pairing->count, sizeof *pairing->pairs);
    for (size_t i = 0; i < pairing->count; i++)
        pairing->pairs[i] =
            (NodePair){&served->nodes[i], .largest_scale = largest_scale(&served->nodes[i])};
    Matching matching = {rig->model, served, saved, pairing, false};
    if (!match_names(&matching, error) || !check_parents(&matching, error))
        return NULL;
    find_units(pairing, rig);
    find_turns(&matching, rig_seconds(rig));
    return hold(pairing);
}

/* Exact for the quarter turns that Blender gives, and for any turn of an even scale. */
static Vector scale_turned(Quaternion turn, Vector scale)
{
    Matrix shares = matrix_of((Transform){.rotation = turn, .scale = vector_of(1)});
    for (size_t cell = 0; cell < 9; cell++)
        shares.rows[cell / 3][cell % 3] *= shares.rows[cell / 3][cell % 3];
    return matrix_turn(&shares, scale);
}

Transform pair_saved_at(const NodePair *pair, float seconds)
{
    Transform saved = motion_at(pair->saved, seconds, TURN_EVENLY);
    Quaternion in_parent = quaternion_product(pair->parent_turn, saved.rotation);
    return (Transform){quaternion_turn(pair->parent_turn, saved.translation),
                       quaternion_product(in_parent, quaternion_inverse(pair->turn)),
                       scale_turned(pair->turn, saved.scale)};
}

Differences pair_differences(const NodePair *pair, Transform a, Transform b)
{
    float scale = fmaxf(vector_length(a.scale), vector_length(b.scale));
    return (Differences){{
        [PLACE_TRANSLATION] =
            vector_length(vector_add(a.translation, b.translation, -1)) / pair->unit,
        [PLACE_ROTATION] = quaternion_degrees_apart(a.rotation, b.rotation),
        [PLACE_SCALE] =
            vector_length(vector_add(a.scale, b.scale, -1)) / fmaxf(scale, SMALLEST_SCALE),
    }};
}

unsigned parts_beyond(Differences differences, const Differences *limits)
{
    unsigned parts = 0;
    for (size_t part = 0; part < PART_COUNT; part++)
        parts |= differences.of[part] <= limits->of[part] ? 0 : 1U << part;
    return parts;
}

unsigned pair_changed_parts(const NodePair *pair, Transform a, Transform b)
{
    static const Differences rounding = {{1e-4F, 0.1F, 1e-3F}};
    return parts_beyond(pair_differences(pair, a, b), &rounding);
}
