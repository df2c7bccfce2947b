/* A plan says what each step of one new list shows in each track. Making one writes nothing, since
 * what a changed picture becomes depends on all the other lists of its save. */
#pragma once

#include "looks.h"

#include "creaturefs/image/fit.h"
#include "creaturefs/tree/picture_lists.h"

typedef struct {
    uint32_t frame;     /* the stored one; with `pixels`, the one to repaint, or NO_FRAME */
    const Blob *pixels; /* a patch with one frame, if no stored frame will do */
    StepFate fate;
    uint8_t flags; /* that a new frame needs for its pixels to mean what they do */
} Choice;

/* A track with its sprite at hand. */
typedef struct {
    const Track *track;
    const Sprite *base;   /* what pictures are compared with */
    const Sprite *latest; /* what is written on */
    Numbers old;          /* the list of `base` */
    Map *old_steps;       /* for each frame of that list, its first place in `old.frames` */
    LookIndex *frames;    /* of `latest`, once it is needed */
    Choice *choices;      /* one for each new step */
} Lane;

/* An object. */
typedef struct {
    Tree *tree;
    PictureList *list;
    const Tracks *tracks;
    Lane *lanes, *main;
    size_t lane_count;
    size_t drawn_count; /* the lanes that are no twin come first */
    size_t old_count;   /* of steps */
    bool is_stale;      /* an earlier save of this change or batch has changed its list */
    Map *pixels;        /* the choices' patches, by their hash */
} ListPlan;

/* An object: the plans of one save. */
typedef struct {
    const PictureLists *request;
    ListPlan **plans;
    size_t count;
    Map *pinned;       /* the frames that must keep their looks, by frame_key */
    bool keeps_unused; /* no frame is emptied */
    /* The pictures that could use spare colours, and the Names of their files. NULL for none. */
    Histogram *wanted;
    Map *to_fit;
} ListPlans;

/* plan.c */

uint64_t frame_key(Name file, uint32_t frame);
uint64_t place_key(ListPlace place);
/* Tells the caller's on_fault, and returns whether it wants to hear more. */
bool plans_report(const ListPlans *plans, const Error *fault);
/* With `on_latest`, the old steps are those after the saves so far. The choices are still to be
 * made. */
ListPlan *plan_begin(Tree *tree, PictureList *list, bool on_latest, Error *error);
/* NO_FRAME where the track is shorter than the animation. */
uint32_t lane_old_frame(const Lane *lane, size_t step);
/* The first old step that shows a frame, or NO_STEP. */
size_t lane_old_step(const Lane *lane, uint32_t frame);
bool lane_is_cycle(const Lane *lane);
/* Whether a frame only stands for "nothing here". Many animations may share it. */
bool is_filler(const Sprite *sprite, uint32_t frame);
/* A frame's pixels, and none for a number that the sprite lacks. */
Bitmap *frame_or_nothing(const Sprite *sprite, Name file, uint32_t frame, Error *error);
/* A patch for Choice.pixels. Borrowed from the plan. */
const Blob *plan_keep_pixels(ListPlan *plan, const Bitmap *bitmap);
/* Whether the steps differ in number or order, whatever becomes of the changed pictures. */
bool plan_rearranges(const ListPlan *plan);
bool plan_changes_anything(const ListPlan *plan);
/* Puts the list's name in front of the error, and returns false. */
bool plan_blame(const ListPlan *plan, Error *error);
/* The same with the name of one picture. */
bool plan_blame_step(const ListPlan *plan, size_t step, Error *error);

/* choose.c */

/* An object, which makes a plan's choices. */
typedef struct Chooser Chooser;

Chooser *chooser_new(ListPlans *plans, ListPlan *plan, Save *save);
void choose_old_step(Chooser *chooser, size_t step, size_t old_step);
bool choose_picture(Chooser *chooser, size_t step, const Picture *picture, Error *error);
bool choose_frame(Chooser *chooser, size_t step, uint32_t frame, Error *error);
/* Call after the last step. */
bool chooser_finish(Chooser *chooser, Error *error);

/* carry_out.c */

/* Numbers the new frames, and writes them and the lists. */
bool plans_carry_out(const ListPlans *plans, Save *save, Error *error);
