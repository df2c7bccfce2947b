/* A picture file that is ready to be drawn with no further look at the tree.
 *
 * This is the one seam between the thread that owns all state and the threads that only draw. */
#pragma once

#include "creaturefs/tree/sequence.h"

/* Makes the file's bytes from the drawing alone. */
typedef Blob *(*Renderer)(const Drawing *drawing, Error *error);

/* An immutable object, which holds all that it points to. */
struct Drawing {
    const Sequence *sequence;
    Purpose purpose;
    const Step *steps; /* those of the sequence that the file shows */
    size_t step_count;
    const Sprite **sprites; /* of each cel of those steps; NULL for one that is not drawn */
    /* All its sprites are slow to decode, and so `render` may and should run on another thread. */
    bool is_slow;
    Renderer render;
};

Drawing *drawing_prepare(Tree *tree, const Sequence *sequence, const Step *steps, size_t step_count,
                         Purpose purpose, Renderer render, Error *error);
/* One of its steps as one bitmap, whose palette is the one to show it in. */
Bitmap *drawing_step(const Drawing *drawing, const Step *step, Error *error);
