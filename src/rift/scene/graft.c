#include "graft.h"

#include "creaturefs/base/text.h"
#include "rift/format/naming.h"

#define HAND "AP_r_hand"

/* A base's mesh for a part of the body is named with a word for it and one of these. */
static const char *const bare_endings[] = {"_000_GEO", "_proxy_GEO"};

static const struct {
    const char *word, *also;
} synonyms[] = {{"foot", "boots"}};

typedef struct {
    const RiftModel *base, *part;
    RiftModel *whole;
    uint32_t hand;    /* where the part hangs if it is carried, not worn; else NO_NODE */
    uint32_t *placed; /* for each node of the part, its node in the whole, counted from 1 */
} Graft;

static bool is_named_for(const char *mesh_name, const char *word)
{
    for (size_t i = 0; *word && i < COUNT_OF(bare_endings); i++) {
        SCOPED char *ending = text_format("%s%s", word, bare_endings[i]);
        if (strcasecmp(mesh_name, ending) == 0 || stem_length_before(mesh_name, ending))
            return true;
    }
    return false;
}

static bool is_replaced(Bytes mesh_name, const char *part_name)
{
    SCOPED char *name = text_copy(mesh_name);
    SCOPED char *words = text_lower(part_name);
    char *rest = words;
    for (char *word = text_split(&rest, '_'); word; word = text_split(&rest, '_')) {
        if (is_named_for(name, word))
            return true;
        for (size_t i = 0; i < COUNT_OF(synonyms); i++)
            if (strcmp(word, synonyms[i].word) == 0 && is_named_for(name, synonyms[i].also))
                return true;
    }
    return false;
}

/* A weapon has no skin, and shares no node with the base but perhaps the root. */
static bool is_carried(const RiftModel *base, const RiftModel *part)
{
    for (size_t i = 0; i < part->mesh_count; i++)
        if (part->meshes[i].bone_count)
            return false;
    for (size_t i = 0; i < part->node_count; i++) {
        uint32_t twin = part->nodes[i].is_mesh ? NO_NODE : model_find(base, part->nodes[i].name);
        if (twin != NO_NODE && base->nodes[twin].parent != NO_NODE)
            return false;
    }
    return true;
}

/* A node that the base lacks is brought along, under the nearest ancestor that the base has. */
static uint32_t place(Graft *graft, uint32_t index)
{
    if (index == NO_NODE)
        return graft->hand;
    if (graft->placed[index])
        return graft->placed[index] - 1;
    ModelNode node = graft->part->nodes[index];
    uint32_t found = model_find(graft->base, node.name);
    if (found == NO_NODE || graft->hand != NO_NODE || node.is_mesh ||
        graft->base->nodes[found].is_mesh) {
        node.parent = place(graft, node.parent);
        found = model_add_node(graft->whole, node);
    }
    graft->placed[index] = found + 1;
    return found;
}

static void add_part_mesh(Graft *graft, Mesh mesh)
{
    RiftModel *whole = graft->whole;
    Bone *bones = object_alloc(whole, mesh.bone_count, sizeof *bones);
    for (size_t i = 0; i < mesh.bone_count; i++)
        bones[i] = (Bone){place(graft, mesh.bones[i].node), mesh.bones[i].from_skin};
    mesh.bones = bones;
    mesh.node = place(graft, mesh.node);
    mesh.grafted = true;
    APPEND(whole, whole->meshes, whole->mesh_count) = mesh;
}

RiftModel *model_graft(const RiftModel *base, const RiftModel *part, const char *part_name,
                       Error *error)
{
    SCOPED RiftModel *whole = model_copy(base);
    if (!model_count_elements(whole, part->element_count, error))
        return NULL;
    object_adopt(whole, hold(part));
    for (size_t i = 0; i < whole->mesh_count; i++) {
        Mesh *mesh = &whole->meshes[i];
        mesh->replaced |= !mesh->grafted && is_replaced(base->nodes[mesh->node].name, part_name);
    }
    SCOPED uint32_t *placed = object_new(part->node_count * sizeof *placed);
    Graft graft = {base, part, whole, NO_NODE, placed};
    if (is_carried(base, part))
        graft.hand = model_find(base, bytes_of_text(HAND));
    for (size_t i = 0; i < part->mesh_count; i++)
        add_part_mesh(&graft, part->meshes[i]);
    return hold(whole);
}
