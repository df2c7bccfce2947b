/* The pictures that are only for looking at: GIFs and folder pictures. */
#include "internal.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/image/gif.h"

#include <math.h>

/* Viewers play anything shorter at a tenth of a second. */
#define SHORTEST_DELAY 2
#define LONGEST_DELAY 60000
#define PORTRAIT_MARGIN 2

static size_t gif_size(const Sequence *sequence)
{
    size_t size = gif_base_size();
    for (size_t i = 0; i < sequence->step_count; i++)
        size += gif_frame_size(sequence->steps[i].box);
    return size;
}

static bool measure_gif(const Node *node, const Sequence *sequence, size_t *size, Error *error)
{
    *size = gif_size(sequence);
    return *size <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "%s: a GIF of %zu bytes is over the limit of 256 MiB",
                node->key.subject, *size);
}

static bool stat_gif(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_PREVIEW, error);
    facts->stamp = sequence ? sequence->stamp : 0;
    return sequence && measure_gif(node, sequence, &facts->size, error);
}

static Blob *render_gif(const Drawing *drawing, Error *error)
{
    const Sequence *sequence = drawing->sequence;
    SCOPED Blob *gif = gif_begin(sequence->canvas);
    blob_reserve(gif, gif_size(sequence) - gif->size);
    /* Rounding is carried from frame to frame, so that the whole loop takes the right time. */
    double owed = 0;
    for (size_t i = 0; i < sequence->step_count; i++) {
        const Step *step = &sequence->steps[i];
        SCOPED Bitmap *bitmap = drawing_step(drawing, step, error);
        if (!bitmap)
            return NULL;
        owed += fmin(fmax(step->milliseconds / 10, SHORTEST_DELAY), LONGEST_DELAY);
        double delay = fmax(round(owed), SHORTEST_DELAY);
        owed -= delay;
        gif_add(gif, sequence->canvas, bitmap, bitmap->palette, (unsigned)delay);
    }
    gif_end(gif);
    return hold(gif);
}

static Drawing *prepare_gif(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_PREVIEW, error);
    size_t size;
    if (!sequence || !measure_gif(node, sequence, &size, error))
        return NULL;
    return drawing_prepare(tree, sequence, sequence->steps, sequence->step_count, FOR_PREVIEW,
                           render_gif, error);
}

const NodeKind gif_file = {.stat = stat_gif, .prepare = prepare_gif};

Node sequence_gif(const SequenceKind *kind, Key key)
{
    return (Node){&gif_file, key, kind, 0};
}

/* A square around the creature, as file managers want it. */
static Rect portrait_canvas(Rect box)
{
    int side = MAX(box.width, box.height) + 2 * PORTRAIT_MARGIN;
    side += side % 2;
    return (Rect){box.x - (side - box.width) / 2, box.y - (side - box.height) / 2, side, side};
}

static Sequence *portrait_of(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_PREVIEW, error);
    if (sequence && !sequence->step_count)
        return FAIL_NULL(error, ENOENT, "%s has no picture any more", node->key.subject);
    return hold(sequence);
}

static bool stat_portrait(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED Sequence *sequence = portrait_of(tree, node, error);
    if (!sequence)
        return false;
    facts->size = png_size(portrait_canvas(sequence->steps[0].box), sequence->steps[0].box, NULL);
    facts->stamp = sequence->stamp;
    return true;
}

static Blob *render_portrait(const Drawing *drawing, Error *error)
{
    SCOPED Bitmap *drawn = drawing_step(drawing, drawing->steps, error);
    if (!drawn)
        return NULL;
    SCOPED Bitmap *coloured = bitmap_new(drawing->steps->box, NULL);
    bitmap_draw(coloured, drawn, drawn->palette);
    return png_write(portrait_canvas(coloured->box), coloured);
}

static Drawing *prepare_portrait(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sequence *sequence = portrait_of(tree, node, error);
    if (!sequence)
        return NULL;
    return drawing_prepare(tree, sequence, sequence->steps, 1, FOR_PREVIEW, render_portrait, error);
}

const NodeKind portrait_file = {.stat = stat_portrait, .prepare = prepare_portrait};
