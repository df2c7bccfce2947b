#include "plan.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/sprite_patch.h"

#include <string.h>

uint64_t frame_key(Name file, uint32_t frame)
{
    return hash_pointer(frame, file);
}

uint64_t place_key(ListPlace place)
{
    return hash_pointer(place.number, place.holder);
}

bool is_filler(const Sprite *sprite, uint32_t frame)
{
    return frame >= sprite->frame_count || rect_area(sprite->frames[frame].box) <= 1;
}

Bitmap *frame_or_nothing(const Sprite *sprite, Name file, uint32_t frame, Error *error)
{
    if (frame >= sprite->frame_count)
        return bitmap_new((Rect){0}, sprite_next_frame(sprite).palette);
    Bitmap *bitmap = sprite_decode(sprite, frame, error);
    return bitmap ? bitmap : FAIL_IN_NULL(error, "%s", file);
}

uint32_t lane_old_frame(const Lane *lane, size_t step)
{
    return step < lane->old.count ? lane->old.frames[step] : NO_FRAME;
}

size_t lane_old_step(const Lane *lane, uint32_t frame)
{
    const uint32_t *first = map_get(lane->old_steps, frame);
    return first ? (size_t)(first - lane->old.frames) : NO_STEP;
}

bool lane_is_cycle(const Lane *lane)
{
    return lane->track->place.holder == lane->track->file;
}

static Numbers cycle_of(ListPlan *plan, const Sprite *sprite, size_t number)
{
    FrameList cycle = number < sprite->cycle_count ? sprite->cycles[number] : (FrameList){0};
    uint32_t *frames = object_alloc(plan, cycle.count, sizeof *frames);
    for (size_t i = 0; i < cycle.count; i++)
        frames[i] = cycle.frames[i];
    return (Numbers){frames, cycle.count};
}

static bool same_numbers(Numbers a, Numbers b)
{
    return a.count == b.count &&
           (!a.count || memcmp(a.frames, b.frames, a.count * sizeof *a.frames) == 0);
}

static bool add_lane(ListPlan *plan, const Track *track, bool on_latest, Error *error)
{
    Lane *lane = &plan->lanes[plan->lane_count++];
    SpriteName name = {.file = track->file};
    lane->track = track;
    lane->latest = object_adopt(plan, tree_sprite_latest(plan->tree, name, error));
    if (!lane->latest)
        return false;
    const SpriteKind *kind = sprite_stored(lane->latest)->kind;
    if (!kind->rebuild)
        return FAIL(error, EACCES, "%s: %s", track->file, kind->why_read_only);
    lane->base =
        on_latest ? lane->latest : object_adopt(plan, tree_sprite(plan->tree, name, error));
    if (!lane->base)
        return false;

    Numbers shown = track->shown, latest = track->latest;
    if (lane_is_cycle(lane)) {
        shown = cycle_of(plan, lane->base, track->place.number);
        latest = cycle_of(plan, lane->latest, track->place.number);
    }
    lane->old = on_latest ? latest : shown;
    plan->is_stale |= !same_numbers(lane->old, latest);
    lane->old_steps = object_adopt(plan, map_new());
    for (size_t step = lane->old.count; step--;)
        map_put(lane->old_steps, lane->old.frames[step], &lane->old.frames[step]);
    lane->choices = object_alloc(plan, plan->list->count, sizeof *lane->choices);
    return true;
}

/* A cycle of nothing but filler is an animation that the creature lacks. */
static size_t count_old_steps(const Lane *main)
{
    for (size_t step = 0; step < main->old.count; step++)
        if (!lane_is_cycle(main) || !is_filler(main->base, main->old.frames[step]))
            return main->old.count;
    return 0;
}

static bool add_lanes(ListPlan *plan, bool twins, bool on_latest, Error *error)
{
    const Tracks *tracks = plan->tracks;
    for (size_t i = 0; i < tracks->count; i++)
        if (tracks->tracks[i].is_twin == twins &&
            !add_lane(plan, &tracks->tracks[i], on_latest, error))
            return false;
    return true;
}

ListPlan *plan_begin(Tree *tree, PictureList *list, bool on_latest, Error *error)
{
    const Node *folder = &list->folder;
    if (!folder->sequence || !folder->sequence->find_tracks)
        return FAIL_NULL(error, EACCES, "the number and order of these frames cannot be changed");
    SCOPED ListPlan *plan = NEW(ListPlan);
    Tracks *tracks = object_adopt(plan, NEW(Tracks));
    if (!folder->sequence->find_tracks(tree, &folder->key, tracks, error))
        return NULL;
    *plan = (ListPlan){tree, list, tracks, object_alloc(plan, tracks->count, sizeof(Lane)),
                       .pixels = object_adopt(plan, map_new())};
    if (!add_lanes(plan, false, on_latest, error))
        return NULL;
    plan->drawn_count = plan->lane_count;
    if (!add_lanes(plan, true, on_latest, error))
        return NULL;
    plan->main = plan->lanes;
    while (plan->main->track != &tracks->tracks[tracks->main])
        plan->main++;
    plan->old_count = count_old_steps(plan->main);
    return hold(plan);
}

const Blob *plan_keep_pixels(ListPlan *plan, const Bitmap *bitmap)
{
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, 0, bitmap);
    uint64_t key = hash_bytes(0, bytes_of(patch));
    const Blob *kept = map_get(plan->pixels, key);
    if (!kept || !bytes_equal(bytes_of(kept), bytes_of(patch))) {
        /* A copy has no spare room, which counts where there are thousands. */
        kept = object_adopt(plan, blob_copy(bytes_of(patch)));
        map_put(plan->pixels, key, kept);
    }
    return kept;
}

static bool has_fate(const ListPlan *plan, StepFate fate)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++)
        for (size_t step = 0; step < plan->list->count; step++)
            if (lane->choices[step].fate == fate)
                return true;
    return false;
}

bool plan_rearranges(const ListPlan *plan)
{
    return plan->list->count != plan->old_count || has_fate(plan, STEP_MOVED) ||
           has_fate(plan, STEP_ADDED);
}

bool plan_changes_anything(const ListPlan *plan)
{
    return plan_rearranges(plan) || has_fate(plan, STEP_REPAINTED);
}

bool plan_blame(const ListPlan *plan, Error *error)
{
    return plan->list->name ? FAIL_IN(error, "%s", plan->list->name) : false;
}

bool plan_blame_step(const ListPlan *plan, size_t step, Error *error)
{
    const PictureList *list = plan->list;
    if (list->step_names)
        return FAIL_IN(error, "%s", list->step_names[step]);
    return list->name ? FAIL_IN(error, "%s, picture %zu", list->name, step + 1) : false;
}

bool plans_report(const ListPlans *plans, const Error *fault)
{
    const PictureLists *request = plans->request;
    if (request->on_fault)
        request->on_fault(request->context, fault);
    return request->on_fault && !is_unreadable(fault);
}
