/* From a picture to stored frames, in two steps: matching, which writes nothing, and putting. */
#pragma once

#include "creaturefs/image/fit.h"
#include "creaturefs/tree/save.h"
#include "creaturefs/tree/sequence.h"

/* What a picture makes of one stored frame. The bitmaps are cropped, and in the frame's own
 * coordinates: neither mirrored nor moved. */
typedef struct {
    Cel cel;
    const Bitmap *was; /* NULL where it was matched against nothing */
    const Bitmap *now;
    bool changed;
    bool has_own_indices; /* the picture gave them, so a new frame gets no outline */
} PaintedCel;

/* An object. */
typedef struct {
    PaintedCel *cels; /* the step's CEL_ART and CEL_TWIN cels, in its order */
    size_t cel_count;
    size_t difference; /* in how many pixels; 0 for an unedited picture */
    /* Pixels whose colour the old frames did not have: an entry's of the palette, or none's. */
    size_t unused_count, foreign_count;
    bool wants_colours; /* it would come out better after fit_palette */
    const char **warnings;
    size_t warning_count;
} Painting;

/* Matching */

/* `served` is the canvas on which the step was shown, or empty if trimming and flattening are not
 * to be looked for. A step with no CEL_ART cel takes only the picture that it shows. */
Painting *match_step(Tree *tree, const Sequence *sequence, const Step *step, const Picture *picture,
                     Rect served, Error *error);
/* The same for CEL_ART cels whose frames are at hand, in their own coordinates. */
Painting *match_cels(Tree *tree, const Cel *cels, const Bitmap *const *frames, size_t count,
                     const Picture *picture, Rect served, Error *error);
/* Against nothing, with the latest palette of the cel's sprite. It gives one cel, and does not look
 * at `cel.frame`. */
Painting *match_new_frame(Tree *tree, Cel cel, const Picture *picture, Error *error);
/* The same for a creature's file that does not exist yet. */
Painting *match_to_palette(Tree *tree, const Palette *palette, Name file, const Picture *picture,
                           Error *error);

/* Putting */

/* The pixels to store: with whatever the game adds. `latest` is from tree_sprite_latest. */
Bitmap *painted_whole(const Sprite *latest, const PaintedCel *painted);
/* Stores the pixels as `painted->cel.frame`, with whatever the game adds, such as an outline. In a
 * copy of `painted` that may be any frame of the sprite, or the next unused number. */
bool put_frame(Tree *tree, const PaintedCel *painted, Save *save, Error *error);
/* Adds its difference and its warnings to the save's. */
void painting_report(const Painting *painting, Save *save);
/* Reports it, and puts each changed cel where it came from. */
bool put_painting(Tree *tree, const Painting *painting, Save *save, Error *error);

/* Palettes */

/* Call before matching new pictures, with all of them. A sprite that was started from nothing gets
 * its palette from them, and later ones get its spare entries. Any other is left alone. */
bool fit_palette(Tree *tree, SpriteName name, const Histogram *histogram, Save *save, Error *error);

/* All of the above for one picture */

bool paint_step(Tree *tree, const Sequence *sequence, const Step *step, const Picture *picture,
                Save *save, Error *error);
bool paint_new_frame(Tree *tree, SpriteName name, size_t frame, const Picture *picture, Save *save,
                     Error *error);
