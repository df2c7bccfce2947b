/* Giving sequences new lists of pictures. Aseprite files, sheets, the next number in a folder and
 * `import` all come this way, and docs/animations.md has the rules. */
#pragma once

#include "creaturefs/image/picture.h"
#include "creaturefs/tree/save.h"
#include "creaturefs/tree/tracks.h"

typedef enum {
    STEP_KEPT,      /* it shows what it showed */
    STEP_MOVED,     /* it shows a frame that was stored already */
    STEP_REPAINTED, /* its frame has new pixels, wherever it plays */
    STEP_ADDED,     /* it shows a new frame */
} StepFate;

/* Of a picture in several parts, this tells of the main one. */
typedef struct {
    Name file;
    uint32_t frame;
    StepFate fate;
} StepOutcome;

/* What a list may do with the stored frames. */
typedef enum {
    FRAMES_ANY,
    FRAMES_UNPAINTED, /* it may show them, but a changed picture always gets a new one */
    FRAMES_COPIED,    /* even a picture that looks like one of them gets a new one */
} FrameUse;

typedef struct {
    Node folder;      /* from sequence_folder or tree_find_animation; it may have no steps yet */
    const char *name; /* errors begin with it; may be NULL */
    size_t count;     /* at least 1 */
    /* A hold on a step's picture, whose box places it. It is dropped before the next is asked for.
     */
    Picture *(*picture)(void *context, size_t step, Error *error);
    void *context;
    Rect served; /* the canvas that the pictures came on, to notice trimming and flattening */
    FrameUse frame_use;

    /* Each of these is NULL, or has an item for every step. */
    const char *const *step_names; /* an error about one picture begins with this instead */
    const bool *unchanged; /* it is known to be what that step showed, so need not be read */
    StepOutcome *outcomes; /* to be filled */

    bool changed; /* the outcome */
} PictureList;

typedef struct {
    PictureList *lists;
    size_t count;
    /* Each picture is a file of its own. One that shows what its step showed then has no say, so a
     * frame is repainted although unedited copies still show it, and two different repaints of one
     * frame are a fault. Otherwise both of these give a new frame. */
    bool are_files;
    /* Optional: hears every fault, where the save would have stopped at the first. It fails all the
     * same, with the last. */
    void (*on_fault)(void *context, const Error *fault);
    void *context;
} PictureLists;

/* Pictures are compared with `tree`: save->shown, or save->working for a creature or a file that
 * this change has made. An unedited list writes nothing. The others are written on top of the
 * working copies, with one patch for each sprite file. Those files exist, and have their palettes.
 */
bool save_picture_lists(Tree *tree, PictureLists *lists, Save *save, Error *error);

/* The same for the stored frames with these numbers, as sequence.ini lists them. */
bool save_frame_numbers(Tree *tree, const Node *folder, Numbers numbers, Save *save, Error *error);

/* These two count the saves of the running batch, too. */
bool latest_step_count(Tree *tree, const Node *folder, size_t *count, Error *error);
/* One picture as the step `node->index`, which may be one past the last. */
bool save_step(Tree *tree, const Node *node, const Picture *picture, Save *save, Error *error);

/* The folder of frames for an action and orientation of a creature's body, listed or not. ABSENT if
 * its scheme has none, or if it cannot be given a list. */
Answer tree_find_animation(Tree *tree, Name creature, const char *action, const char *orientation,
                           Node *folder, Error *error);
