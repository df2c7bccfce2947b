/* A sequence as a folder of PNGs. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/text.h"
#include "creaturefs/image/picture_file.h"
#include "creaturefs/tree/paint.h"
#include "creaturefs/tree/picture_lists.h"

#include <stdio.h>

static Sequence *sequence_with_step(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_FRAMES, error);
    if (sequence && node->index >= sequence->step_count)
        return FAIL_NULL(error, ENOENT, "%s: the animation has no frame %u any more",
                         node->key.subject, node->index);
    return hold(sequence);
}

static bool stat_frame(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED Sequence *sequence = sequence_with_step(tree, node, error);
    if (!sequence)
        return false;
    const Step *step = &sequence->steps[node->index];
    Rect canvas = sequence->canvas;
    facts->size = png_size(canvas, step->box, step->palette);
    facts->stamp =
        hash_mix(sequence->stamp, (uint64_t)canvas.width << 32 | (uint64_t)canvas.height);
    facts->writable = !sequence->why_read_only;
    return true;
}

static Blob *render_frame(const Drawing *drawing, Error *error)
{
    SCOPED Bitmap *bitmap = drawing_step(drawing, drawing->steps, error);
    return bitmap ? png_write(drawing->sequence->canvas, bitmap) : NULL;
}

static Drawing *prepare_frame(Tree *tree, const Node *node, Error *error)
{
    SCOPED Sequence *sequence = sequence_with_step(tree, node, error);
    if (!sequence)
        return NULL;
    return drawing_prepare(tree, sequence, &sequence->steps[node->index], 1, FOR_FRAMES,
                           render_frame, error);
}

static bool save_frame(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Sequence *sequence = sequence_with_step(tree, node, error);
    if (!sequence)
        return false;
    if (sequence->why_read_only)
        return FAIL(error, EACCES, "%s", sequence->why_read_only);
    SCOPED Picture *picture = picture_read(save->content, error);
    return picture &&
           paint_step(tree, sequence, &sequence->steps[node->index], picture, save, error);
}

/* Counts in place: printing each of a million names would be a tenth of a listing's work. */
static void count_up(char *digits, size_t length)
{
    while (length-- && ++digits[length] > '9')
        digits[length] = '0';
}

void frames_list(const Sequence *sequence, Node folder, Listing *listing)
{
    static const NodeKind frame_file = {.stat = stat_frame,
                                        .prepare = prepare_frame,
                                        .save = save_frame,
                                        .prove = png_prove,
                                        .style = SAVED_AS_PICTURE};
    size_t digits = 3;
    for (size_t first_too_long = 1000; first_too_long < sequence->step_count; first_too_long *= 10)
        digits++;
    SCOPED char *name = text_format("%0*d.png", (int)digits, 0);
    for (uint32_t i = 0; i < sequence->step_count; i++, count_up(name, digits))
        listing_add(listing, name, (Node){&frame_file, folder.key, folder.sequence, i});
}

static bool list_orientation(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    SCOPED Sequence *sequence = sequence_of(tree, node, FOR_FRAMES, error);
    if (!sequence)
        return false;
    frames_list(sequence, *node, listing);
    listing_add(listing, "sequence.ini", (Node){&sequence_ini_file, node->key, node->sequence, 0});
    return !node->sequence->list_more ||
           node->sequence->list_more(tree, &node->key, listing, error);
}

static bool save_next_step(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Picture *picture = picture_read(save->content, error);
    return picture && save_step(tree, node, picture, save, error);
}

/* The next number, or one that this batch has added already. */
static Answer admit_step(Tree *tree, const Node *node, const char *name, NodeType type, Node *fresh,
                         Error *error)
{
    static const NodeKind next_step = {
        .save = save_next_step, .prove = png_prove, .style = SAVED_AS_PICTURE};
    size_t number, latest;
    if (type != NODE_FILE || !node->sequence->find_tracks || !is_frame_name(name, &number))
        return ABSENT;
    SCOPED Sequence *shown = sequence_of(tree, node, FOR_FRAMES, error);
    if (!shown)
        return error_answer(error);
    if (shown->why_read_only || number < shown->step_count)
        return ABSENT;
    if (!latest_step_count(tree, node, &latest, error))
        return error_answer(error);
    *fresh = (Node){&next_step, node->key, node->sequence, (uint32_t)number};
    return number <= latest ? FOUND : ABSENT;
}

Node sequence_folder(const SequenceKind *kind, Key key)
{
    static const NodeKind orientation_folder = {NODE_FOLDER, .list = list_orientation,
                                                .admit = admit_step};
    return (Node){&orientation_folder, key, kind, 0};
}

void sequence_list(Listing *listing, const char *orientation, const SequenceKind *kind, Key key)
{
    char gif[256];
    snprintf(gif, sizeof gif, "%s.gif", orientation);
    listing_add(listing, orientation, sequence_folder(kind, key));
    listing_add(listing, gif, (Node){&gif_file, key, kind, 0});
}
