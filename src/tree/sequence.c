/* Building sequences. */
#include "internal.h"

#include "creaturefs/base/hash.h"

#include <string.h>

void sequence_add_step(Sequence *sequence, double milliseconds)
{
    APPEND(sequence, sequence->steps, sequence->step_count) =
        (Step){.first_cel = sequence->cel_count, .milliseconds = milliseconds};
}

Rect cel_box(const Cel *cel, Rect frame)
{
    if (rect_is_empty(frame))
        return (Rect){0};
    Rect box = cel->mirrored ? rect_mirrored(frame) : frame;
    return (Rect){box.x + cel->dx, box.y + cel->dy, box.width, box.height};
}

static bool same_palette(const Palette *a, const Palette *b)
{
    return a && b && a->digest == b->digest;
}

/* A hold on the palette that lasts as long as the sequence. Steps mostly repeat the last one. */
static const Palette *keep_palette(Sequence *sequence, const Palette *palette)
{
    const Palette *last =
        sequence->step_count > 1 ? sequence->steps[sequence->step_count - 2].palette : NULL;
    return same_palette(last, palette) ? last : object_adopt(sequence, hold(palette));
}

void sequence_add_cel(Sequence *sequence, const Sprite *sprite, Cel cel)
{
    Step *step = &sequence->steps[sequence->step_count - 1];
    const Frame *frame = &sprite->frames[cel.frame];
    if (cel.role != CEL_TWIN) {
        step->box = rect_union(step->box, cel_box(&cel, frame->box));
        if (!step->cel_count)
            step->palette = keep_palette(sequence, frame->palette);
        else if (!same_palette(step->palette, frame->palette))
            step->palette = NULL;
    }
    if (cel.role == CEL_ART && !sprite->kind->rebuild && !sequence->why_read_only)
        sequence->why_read_only =
            sprite->kind->why_read_only ? sprite->kind->why_read_only : "it is read only";
    APPEND(sequence, sequence->cels, sequence->cel_count) = cel;
    step->cel_count++;
}

/* Even sides around the ground point, and never smaller than this folder had before: an editor may
 * still hold a picture of the old size. */
static Rect canvas_for(Tree *tree, const Node *node, Rect box)
{
    uint64_t key = key_hash(key_of(node->sequence), &node->key);
    Rect *canvas = map_get(tree->canvases, key);
    int right = MAX(MAX(-box.x, box.x + box.width), 1),
        below = MAX(MAX(-box.y, box.y + box.height), 1);
    Rect needed = {-right, -below, 2 * right, 2 * below};
    if (!canvas) {
        canvas = object_alloc(tree->canvases, 1, sizeof *canvas);
        map_put(tree->canvases, key, canvas);
    }
    return *canvas = rect_union(*canvas, needed);
}

static bool stamp_cels(Tree *tree, Sequence *sequence, Error *error)
{
    uint64_t sprite = 0;
    for (size_t i = 0; i < sequence->cel_count; i++) {
        const Cel *cel = &sequence->cels[i];
        bool is_new = !i || memcmp(&cel->sprite, &cel[-1].sprite, sizeof cel->sprite) != 0;
        if (is_new && !sprite_stamp(tree, &cel->sprite, &sprite, error))
            return false;
        uint64_t offset = (uint64_t)(uint32_t)cel->dx << 32 | (uint32_t)cel->dy;
        sequence->stamp = hash_mix(hash_mix(sequence->stamp ^ sprite, offset),
                                   (uint64_t)cel->frame << 1 | cel->mirrored);
        if (cel->look)
            sequence->stamp = hash_mix(sequence->stamp, cel->look->digest);
    }
    return true;
}

static void finish(Tree *tree, const Node *node, Purpose purpose, Sequence *sequence)
{
    const Palette *usual = NULL;
    for (size_t i = 0; i < sequence->step_count && !usual; i++)
        usual = sequence->steps[i].palette;
    for (size_t i = 0; i < sequence->step_count; i++) {
        Step *step = &sequence->steps[i];
        if (!step->cel_count)
            step->palette = usual;
        sequence->box = rect_union(sequence->box, step->box);
        Bytes timing = {(const uint8_t *)&step->milliseconds, sizeof step->milliseconds};
        sequence->stamp = hash_mix(sequence->stamp, step->cel_count);
        if (purpose == FOR_PREVIEW)
            sequence->stamp = hash_bytes(sequence->stamp, timing);
    }
    if (purpose == FOR_FRAMES)
        sequence->canvas = canvas_for(tree, node, sequence->box);
    else
        sequence->canvas = rect_is_empty(sequence->box) ? (Rect){0, 0, 1, 1} : sequence->box;
}

typedef struct {
    Tree *tree;
    const Node *node;
    Purpose purpose;
} SequenceRequest;

static void *build_sequence(const void *context, Error *error)
{
    const SequenceRequest *request = context;
    const Node *node = request->node;
    SCOPED Sequence *sequence = NEW(Sequence);
    if (!node->sequence->build(request->tree, &node->key, request->purpose, sequence, error) ||
        !stamp_cels(request->tree, sequence, error))
        return NULL;
    finish(request->tree, node, request->purpose, sequence);
    return hold(sequence);
}

Sequence *sequence_of(Tree *tree, const Node *node, Purpose purpose, Error *error)
{
    static const CacheType sequences = {.build = build_sequence};
    uint64_t key =
        hash_mix(hash_pointer(tree_cache_key(tree, &node->key), node->sequence), purpose);
    return cache_obtain(tree->cache, &sequences, key, &(SequenceRequest){tree, node, purpose},
                        error);
}
