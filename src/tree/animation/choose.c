/* What a picture is: the frame at its step, another stored frame, or new pixels. */
#include "plan.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

/* How many steps either side of the likeliest are tried as the origin of a new picture. */
#define GUIDE_REACH 8

struct Chooser {
    ListPlans *plans;
    ListPlan *plan;
    Save *save;
    bool keeps_length;
    LookIndex *old_steps; /* made when it is first needed */
    Map *seen;            /* by a picture's hash, the main lane's choice for it */
    size_t warned_count;  /* pictures that had a warning */
};

/* An object: what the drawn lanes show at one step. */
typedef struct {
    Cel *cels;
    const Bitmap **frames;
} StepPose;

Chooser *chooser_new(ListPlans *plans, ListPlan *plan, Save *save)
{
    Chooser *chooser = NEW(Chooser);
    *chooser = (Chooser){plans, plan, save, plan->list->count == plan->old_count,
                         .seen = object_adopt(chooser, map_new())};
    return chooser;
}

static void take_frame(const ListPlan *plan, Lane *lane, size_t step, uint32_t frame)
{
    bool stays = step < plan->old_count && frame == lane_old_frame(lane, step);
    lane->choices[step] = (Choice){frame, .fate = stays ? STEP_KEPT : STEP_MOVED};
}

void choose_old_step(Chooser *chooser, size_t step, size_t old_step)
{
    ListPlan *plan = chooser->plan;
    for (Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++)
        take_frame(plan, lane, step, lane_old_frame(lane, old_step));
}

/* Poses */

static StepPose *pose_new(const ListPlan *plan)
{
    StepPose *pose = NEW(StepPose);
    pose->cels = object_alloc(pose, plan->drawn_count, sizeof *pose->cels);
    pose->frames = object_alloc(pose, plan->drawn_count, sizeof(Bitmap *));
    return pose;
}

static bool pose_set(StepPose *pose, size_t part, const Lane *lane, const Sprite *sprite,
                     uint32_t frame, Error *error)
{
    const Track *track = lane->track;
    pose->cels[part] = (Cel){{.file = track->file}, frame, .mirrored = track->mirrored};
    pose->frames[part] = object_adopt(pose, frame_or_nothing(sprite, track->file, frame, error));
    return pose->frames[part] != NULL;
}

static bool has_art_at(const ListPlan *plan, size_t step)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->drawn_count; lane++)
        if (!is_filler(lane->base, lane_old_frame(lane, step)))
            return true;
    return false;
}

/* For NO_STEP it is empty. Filler is drawn only in the main lane, and only where that is all. */
static StepPose *pose_at(const ListPlan *plan, size_t step, Error *error)
{
    SCOPED StepPose *pose = pose_new(plan);
    bool has_art = has_art_at(plan, step);
    for (size_t i = 0; i < plan->drawn_count; i++) {
        const Lane *lane = &plan->lanes[i];
        uint32_t frame = lane_old_frame(lane, step);
        bool is_drawn = !is_filler(lane->base, frame) || (lane == plan->main && !has_art);
        if (!pose_set(pose, i, lane, lane->base, is_drawn ? frame : NO_FRAME, error))
            return NULL;
    }
    return hold(pose);
}

/* As one bitmap, unmirrored. */
static Bitmap *pose_draw(const ListPlan *plan, const StepPose *pose)
{
    if (plan->drawn_count == 1)
        return hold(pose->frames[0]);
    Rect box = {0};
    const Palette *palette = pose->frames[plan->main - plan->lanes]->palette;
    for (size_t i = 0; i < plan->drawn_count; i++) {
        const Bitmap *part = pose->frames[i];
        box = rect_union(box, part->box);
        if (palette && !rect_is_empty(part->box) && part->palette->digest != palette->digest)
            palette = NULL;
    }
    Bitmap *whole = bitmap_new(box, palette);
    for (size_t i = 0; i < plan->drawn_count; i++)
        bitmap_draw(whole, pose->frames[i], pose->frames[i]->palette);
    return whole;
}

static bool is_as_served(const ListPlan *plan, const StepPose *pose, const Picture *picture)
{
    if (plan->main->track->mirrored)
        return false;
    SCOPED Bitmap *whole = pose_draw(plan, pose);
    return picture_is_bitmap(picture, whole);
}

static Painting *match_pose(const ListPlan *plan, const StepPose *pose, const Picture *picture,
                            Rect served, Error *error)
{
    return match_cels(plan->tree, pose->cels, pose->frames, plan->drawn_count, picture, served,
                      error);
}

static Painting *match_old_step(const ListPlan *plan, size_t step, const Picture *picture,
                                Rect served, Error *error)
{
    SCOPED StepPose *pose = pose_at(plan, step, error);
    return pose ? match_pose(plan, pose, picture, served, error) : NULL;
}

/* Looking for a stored frame */

/* FOUND if a stored frame is the wanted one. */
typedef Answer (*Confirm)(const ListPlan *plan, const Lane *lane, uint32_t frame,
                          const void *wanted, Error *error);

typedef struct {
    uint64_t look;
    Confirm confirm;
    const void *wanted;
} FrameSearch;

typedef enum { AT_THIS_STEP, IN_THIS_ANIMATION, IN_THE_FILE, RANK_COUNT } Rank;

static Rank rank_of(const ListPlan *plan, const Lane *lane, size_t step, uint32_t frame)
{
    if (frame == lane_old_frame(lane, step))
        return AT_THIS_STEP;
    if (lane_old_step(lane, frame) != NO_STEP)
        return IN_THIS_ANIMATION;
    size_t most = plan->tracks->most_frames;
    return most && frame >= most ? RANK_COUNT : IN_THE_FILE;
}

/* Makes the lane's choice, if the answer is FOUND. */
static Answer find_frame(ListPlan *plan, Lane *lane, size_t step, FrameSearch search, Error *error)
{
    if (plan->list->frame_use == FRAMES_COPIED)
        return ABSENT;
    if (!lane->frames)
        lane->frames = object_adopt(
            plan, look_index_of_frames(plan->tree, lane->track->file, lane->latest, error));
    if (!lane->frames)
        return error_answer(error);
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        for (uint32_t frame = look_index_first(lane->frames, search.look); frame != NO_FRAME;
             frame = look_index_next(lane->frames, frame)) {
            if (rank_of(plan, lane, step, frame) != rank)
                continue;
            Answer answer = search.confirm(plan, lane, frame, search.wanted, error);
            if (answer == FOUND)
                take_frame(plan, lane, step, frame);
            if (answer != ABSENT)
                return answer;
        }
    }
    return ABSENT;
}

static Answer confirm_picture(const ListPlan *plan, const Lane *lane, uint32_t frame,
                              const void *picture, Error *error)
{
    SCOPED StepPose *pose = pose_new(plan);
    if (!pose_set(pose, 0, lane, lane->latest, frame, error))
        return error_answer(error);
    SCOPED Painting *painting = match_pose(plan, pose, picture, (Rect){0}, error);
    if (!painting && is_unreadable(error))
        return UNREADABLE;
    return painting && !painting->difference ? FOUND : ABSENT;
}

static Answer confirm_bitmap(const ListPlan *plan, const Lane *lane, uint32_t frame,
                             const void *bitmap, Error *error)
{
    (void)plan;
    SCOPED Bitmap *stored = frame_or_nothing(lane->latest, lane->track->file, frame, error);
    if (!stored)
        return error_answer(error);
    return bitmaps_look_alike(stored, bitmap) ? FOUND : ABSENT;
}

/* Looking for an old step, as it was shown */

static LookIndex *index_old_steps(const ListPlan *plan, Error *error)
{
    SCOPED uint64_t *looks = object_new(plan->old_count * sizeof *looks);
    for (size_t step = 0; step < plan->old_count; step++) {
        SCOPED StepPose *pose = pose_at(plan, step, error);
        if (!pose)
            return NULL;
        SCOPED Bitmap *whole = pose_draw(plan, pose);
        looks[step] = bitmap_look(whole);
    }
    return look_index_new(looks, plan->old_count);
}

static Answer find_old_step(Chooser *chooser, size_t step, const Picture *picture, uint64_t look,
                            Error *error)
{
    const ListPlan *plan = chooser->plan;
    if (!chooser->old_steps)
        chooser->old_steps = object_adopt(chooser, index_old_steps(plan, error));
    if (!chooser->old_steps)
        return error_answer(error);
    size_t found = NO_STEP;
    for (uint32_t old = look_index_first(chooser->old_steps, look); old != NO_FRAME;
         old = look_index_next(chooser->old_steps, old)) {
        if (found != NO_STEP && old != step)
            continue;
        SCOPED Painting *painting = match_old_step(plan, old, picture, (Rect){0}, error);
        if (!painting)
            return error_answer(error);
        if (!painting->difference)
            found = old;
    }
    if (found == NO_STEP)
        return ABSENT;
    choose_old_step(chooser, step, found);
    return FOUND;
}

/* New pixels */

/* A frame with a palette of its own, such as a monochrome one, has that through its flags. */
static uint8_t flags_for(const Sprite *sprite, const PaintedCel *painted)
{
    Frame like = painted->was ? sprite->frames[painted->cel.frame] : sprite_next_frame(sprite);
    return like.palette == sprite->palette ? 0 : like.flags;
}

/* `frame` is the one to repaint, if nothing speaks against it. */
static bool take_bitmap(ListPlan *plan, Lane *lane, size_t step, const PaintedCel *painted,
                        uint32_t frame, Error *error)
{
    /* The change may have recoloured the file since it was shown. */
    Bitmap recoloured = *painted->now;
    if (recoloured.palette == lane->base->palette)
        recoloured.palette = lane->latest->palette;
    FrameSearch search = {bitmap_look(&recoloured), confirm_bitmap, painted->now};
    Answer answer = find_frame(plan, lane, step, search, error);
    if (answer != ABSENT)
        return answer == FOUND;
    PaintedCel cel = *painted;
    if (cel.was && rect_is_empty(cel.was->box))
        cel.was = NULL;
    SCOPED Bitmap *whole = painted_whole(lane->latest, &cel);
    if (!rect_check(whole->box, error))
        return false;
    bool repaints = plan->list->frame_use == FRAMES_ANY && !is_filler(lane->latest, frame);
    lane->choices[step] =
        (Choice){repaints ? frame : NO_FRAME, plan_keep_pixels(plan, whole),
                 repaints ? STEP_REPAINTED : STEP_ADDED, flags_for(lane->base, &cel)};
    return true;
}

/* A twin numbers its frames differently. */
static bool follow_in_twin(ListPlan *plan, Lane *twin, size_t step, Error *error)
{
    const Lane *main = plan->main;
    Choice choice = main->choices[step];
    if (choice.pixels) {
        uint32_t frame = lane_old_frame(twin, step);
        bool repaints = choice.fate == STEP_REPAINTED && !is_filler(twin->latest, frame);
        twin->choices[step] = (Choice){repaints ? frame : NO_FRAME, choice.pixels,
                                       repaints ? STEP_REPAINTED : STEP_ADDED, choice.flags};
        return true;
    }
    size_t old_step = choice.fate == STEP_KEPT ? step : lane_old_step(main, choice.frame);
    if (old_step < twin->old.count) {
        take_frame(plan, twin, step, twin->old.frames[old_step]);
        return true;
    }
    SCOPED Bitmap *bitmap = frame_or_nothing(main->latest, main->track->file, choice.frame, error);
    return bitmap && take_bitmap(plan, twin, step, &(PaintedCel){.now = bitmap}, NO_FRAME, error);
}

static bool follow_in_twins(ListPlan *plan, size_t step, Error *error)
{
    for (size_t i = plan->drawn_count; i < plan->lane_count; i++)
        if (!follow_in_twin(plan, &plan->lanes[i], step, error))
            return false;
    return true;
}

/* A whole list of pictures often has one fault, so only the first is described. */
static void pass_on_warnings(Chooser *chooser, size_t step, const Painting *painting)
{
    if (!painting->warning_count || chooser->warned_count++)
        return;
    for (size_t i = 0; i < painting->warning_count; i++) {
        Error placed;
        error_set(&placed, 0, "%s", painting->warnings[i]);
        plan_blame_step(chooser->plan, step, &placed);
        save_warn(chooser->save, "%s", placed.text);
    }
}

static void want_colours(ListPlans *plans, const ListPlan *plan, const Picture *picture)
{
    if (!plans->wanted) {
        plans->wanted = object_adopt(plans, histogram_new());
        plans->to_fit = object_adopt(plans, map_new());
    }
    histogram_add(plans->wanted, picture);
    for (size_t i = 0; i < plan->lane_count; i++)
        map_put(plans->to_fit, key_of(plan->lanes[i].track->file), plan->lanes[i].track->file);
}

/* `guide` is the old step that the picture was matched against. */
static bool take_painting(Chooser *chooser, size_t step, size_t guide, const Picture *picture,
                          const Painting *painting, Error *error)
{
    ListPlan *plan = chooser->plan;
    bool has_new_pixels = false;
    for (size_t i = 0; i < plan->drawn_count; i++) {
        Lane *lane = &plan->lanes[i];
        uint32_t old = lane_old_frame(lane, guide);
        if (!painting->cels[i].changed && (chooser->keeps_length || plan->drawn_count > 1))
            take_frame(plan, lane, step, old);
        else if (!take_bitmap(plan, lane, step, &painting->cels[i],
                              chooser->keeps_length ? old : NO_FRAME, error))
            return false;
        has_new_pixels |= lane->choices[step].pixels != NULL;
    }
    if (painting->wants_colours)
        want_colours(chooser->plans, plan, picture);
    if (has_new_pixels)
        pass_on_warnings(chooser, step, painting);
    return follow_in_twins(plan, step, error);
}

static Answer find_picture(Chooser *chooser, size_t step, const Picture *picture, Error *error)
{
    ListPlan *plan = chooser->plan;
    uint64_t look = picture_look(picture, plan->main->track->mirrored);
    if (plan->drawn_count > 1)
        return find_old_step(chooser, step, picture, look, error);
    /* Another save may have repainted a frame since it was shown. Its old picture is still that
     * frame, or moving the step would take the repaint back. */
    bool may_be_repainted =
        plan->main->base != plan->main->latest && plan->list->frame_use != FRAMES_COPIED;
    Answer answer = may_be_repainted ? find_old_step(chooser, step, picture, look, error) : ABSENT;
    if (answer != ABSENT)
        return answer;
    answer =
        find_frame(plan, plan->main, step, (FrameSearch){look, confirm_picture, picture}, error);
    if (answer == FOUND && !follow_in_twins(plan, step, error))
        return error_answer(error);
    return answer;
}

static bool choose_in_place(Chooser *chooser, size_t step, const Picture *picture, Error *error)
{
    ListPlan *plan = chooser->plan;
    SCOPED StepPose *pose = pose_at(plan, step, error);
    if (!pose)
        return false;
    choose_old_step(chooser, step, step);
    if (is_as_served(plan, pose, picture))
        return true;
    /* Only a file of its own can be trimmed by mistake. A cel is as small as its drawing. */
    Rect served = plan->list->served;
    if (!chooser->plans->request->are_files && rect_area(picture->box) != rect_area(served))
        served = (Rect){0};
    SCOPED Painting *painting = match_pose(plan, pose, picture, served, error);
    if (!painting)
        return false;
    chooser->save->difference += painting->difference;
    if (!painting->difference) {
        /* It may look unedited only because its new colours have no entry yet. */
        if (painting->wants_colours)
            want_colours(chooser->plans, plan, picture);
        return true;
    }
    Answer answer = find_picture(chooser, step, picture, error);
    if (answer != ABSENT)
        return answer == FOUND;
    return take_painting(chooser, step, step, picture, painting, error);
}

/* The old step that a picture most likely began as, counted on from the last that was recognised.
 */
static size_t find_guide(const ListPlan *plan, size_t step)
{
    if (!plan->old_count)
        return NO_STEP;
    const Lane *main = plan->main;
    for (size_t earlier = step; earlier--;) {
        const Choice *choice = &main->choices[earlier];
        size_t old = choice->fate == STEP_KEPT ? earlier : lane_old_step(main, choice->frame);
        if (old != NO_STEP)
            return MIN(old + (step - earlier), plan->old_count - 1);
    }
    return MIN(step, plan->old_count - 1);
}

static bool may_be_copy_of_another(const Painting *painting)
{
    return painting->unused_count && painting->foreign_count < painting->difference / 4;
}

/* A picture in the game's own colours is probably an altered copy of some step. Matched against
 * another, it would lose the cycling and false colours that only its origin has. */
static Painting *match_likeliest(const ListPlan *plan, size_t *guide, const Picture *picture,
                                 Error *error)
{
    size_t first = *guide;
    SCOPED Painting *best = match_old_step(plan, first, picture, (Rect){0}, error);
    if (!best || first == NO_STEP)
        return hold(best);
    for (size_t turn = 2; turn < 2 * (GUIDE_REACH + 1) && may_be_copy_of_another(best); turn++) {
        size_t other = turn % 2 ? first + turn / 2 : first - turn / 2;
        if (other >= plan->old_count)
            continue;
        SCOPED Painting *painting = match_old_step(plan, other, picture, (Rect){0}, error);
        if (!painting)
            return NULL;
        if (painting->unused_count >= best->unused_count)
            continue;
        drop(best);
        best = hold(painting);
        *guide = other;
    }
    return hold(best);
}

/* A guide says which part each pixel belongs to, and which special colours the creature uses. A
 * picture that brings its own indices needs none. */
static bool choose_new(Chooser *chooser, size_t step, const Picture *picture, Error *error)
{
    ListPlan *plan = chooser->plan;
    size_t guide = find_guide(plan, step);
    if (picture->indices && plan->drawn_count == 1) {
        SCOPED Painting *alone = match_old_step(plan, NO_STEP, picture, (Rect){0}, error);
        if (!alone)
            return false;
        if (alone->cels->has_own_indices || guide == NO_STEP)
            return take_painting(chooser, step, NO_STEP, picture, alone, error);
    }
    SCOPED Painting *painting = match_likeliest(plan, &guide, picture, error);
    return painting && take_painting(chooser, step, guide, picture, painting, error);
}

static uint64_t hash_picture(const Picture *picture)
{
    size_t area = rect_area(picture->box);
    uint64_t hash = hash_bytes(0, (Bytes){(const uint8_t *)&picture->box, sizeof picture->box});
    if (picture->indices)
        hash = hash_bytes(hash, (Bytes){picture->indices, area});
    return hash_bytes(hash, (Bytes){(const uint8_t *)picture->colours, area * sizeof(Colour)});
}

static void repeat_choices(ListPlan *plan, size_t step, size_t earlier)
{
    for (Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
        if (lane->choices[earlier].pixels)
            lane->choices[step] = lane->choices[earlier];
        else
            take_frame(plan, lane, step, lane->choices[earlier].frame);
    }
}

bool choose_picture(Chooser *chooser, size_t step, const Picture *picture, Error *error)
{
    /* Only what is drawn has to keep to the limits, and matching costs as much as it is far. */
    if (!rect_check(picture->box, error) && !rect_check(picture_bounds(picture), error))
        return false;
    if (chooser->keeps_length)
        return choose_in_place(chooser, step, picture, error);
    chooser->save->difference += rect_area(picture->box);
    Answer answer = find_picture(chooser, step, picture, error);
    if (answer != ABSENT)
        return answer == FOUND;
    /* A new picture that comes twice is one frame, although its guides differ. */
    Choice *choices = chooser->plan->main->choices;
    uint64_t hash = hash_picture(picture);
    const Choice *earlier = map_get(chooser->seen, hash);
    if (earlier) {
        repeat_choices(chooser->plan, step, (size_t)(earlier - choices));
        return true;
    }
    if (!choose_new(chooser, step, picture, error))
        return false;
    map_put(chooser->seen, hash, &choices[step]);
    return true;
}

bool choose_frame(Chooser *chooser, size_t step, uint32_t frame, Error *error)
{
    ListPlan *plan = chooser->plan;
    const Lane *main = plan->main;
    size_t old_step = frame == lane_old_frame(main, step) ? step : lane_old_step(main, frame);
    if (old_step < plan->old_count) {
        choose_old_step(chooser, step, old_step);
        return true;
    }
    size_t most = plan->tracks->most_frames;
    if (frame == NO_FRAME && lane_is_cycle(main))
        return FAIL(error, EINVAL, "\"-1\" is not a frame number");
    if (frame != NO_FRAME && frame >= main->latest->frame_count)
        return FAIL(error, EINVAL, "%u is past the last of the %zu frames of %s", frame,
                    main->latest->frame_count, main->track->file);
    if (frame != NO_FRAME && most && frame >= most)
        return FAIL(error, EINVAL, "%u is past %zu, the last frame that the game can play", frame,
                    most - 1);
    for (size_t i = 0; i < plan->drawn_count; i++)
        take_frame(plan, &plan->lanes[i], step, &plan->lanes[i] == main ? frame : NO_FRAME);
    return follow_in_twins(plan, step, error);
}

/* Finishing */

static bool shows_anything(const ListPlan *plan)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->drawn_count; lane++)
        for (const Choice *choice = lane->choices; choice < lane->choices + plan->list->count;
             choice++)
            if (choice->pixels ? rect_area(patch_frame_box(choice->pixels)) > 1
                               : !is_filler(lane->latest, choice->frame))
                return true;
    return false;
}

/* The game plays all parts in step, so one that has nothing to show needs an empty frame. */
static bool fill_gaps(ListPlan *plan, Lane *lane, Error *error)
{
    SCOPED Bitmap *nothing = bitmap_new((Rect){0}, lane->latest->palette);
    uint32_t filler = lane_old_frame(lane, 0);
    for (size_t step = 0; step < plan->list->count; step++) {
        const Choice *choice = &lane->choices[step];
        if (choice->pixels || choice->frame != NO_FRAME)
            continue;
        if (filler != NO_FRAME && is_filler(lane->latest, filler))
            take_frame(plan, lane, step, filler);
        else if (!take_bitmap(plan, lane, step, &(PaintedCel){.now = nothing}, NO_FRAME, error))
            return false;
    }
    return true;
}

bool chooser_finish(Chooser *chooser, Error *error)
{
    ListPlan *plan = chooser->plan;
    if (chooser->warned_count > 1)
        save_warn(chooser->save, "%s%s%zu more of its pictures have such a fault",
                  plan->list->name ? plan->list->name : "", plan->list->name ? ": " : "",
                  chooser->warned_count - 1);
    if (!lane_is_cycle(plan->main) || !plan_changes_anything(plan))
        return true;
    if (!shows_anything(plan))
        return FAIL(error, EINVAL, "all are empty, so the animation would vanish");
    if (!plan_rearranges(plan))
        return true;
    for (size_t i = 0; i < plan->lane_count; i++)
        if (!fill_gaps(plan, &plan->lanes[i], error))
            return false;
    return true;
}
