/* From plans to patches: which frames are repainted, added and emptied, and the new lists. */
#include "plan.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/tree.h"

/* What the save makes of one stored frame. */
typedef struct {
    bool plays;     /* in some list, afterwards */
    bool is_let_go; /* a list that is replaced played it */
    const Blob *pixels;
    const ListPlan *painter; /* with `step`: the picture that repaints it */
    size_t step;
    uint8_t flags; /* of a new frame */
    bool was_played;
} Fate;

/* An object: a sprite file that the save may write. */
typedef struct {
    Name file;
    const Sprite *sprite;
    Fate *frames; /* may reach past the sprite's last frame */
    size_t count;
    Map *holders; /* by the hash of new pixels, the choice that has them */
    uint32_t next_to_try;
    Blob *cycles; /* a patch */
    bool sets_first_cycle;
} EditTarget;

/* An object. */
typedef struct {
    const ListPlans *plans;
    Save *save;
    EditTarget **targets;
    size_t count;
    Map *by_file;
    Map *replaced; /* by place_key, the lane whose list takes that place */
    Map *stored;   /* likewise, the plan that has written there */
} ListWork;

static Fate *fate_of(EditTarget *target, uint32_t frame)
{
    while (target->count <= frame)
        APPEND(target, target->frames, target->count) = (Fate){0};
    return &target->frames[frame];
}

static EditTarget *target_of(const ListWork *work, Name file)
{
    return map_get(work->by_file, key_of(file));
}

/* A lane's files are its own and then those of the followers, which all number their frames alike.
 */
static size_t count_files(const ListPlan *plan, const Lane *lane)
{
    return 1 + (lane == plan->main ? plan->tracks->follower_count : 0);
}

static EditTarget *lane_target(const ListWork *work, const ListPlan *plan, const Lane *lane,
                               size_t index)
{
    return target_of(work, index ? plan->tracks->followers[index - 1].file : lane->track->file);
}

/* Gathering the files */

static void add_target(ListWork *work, Name file, const Sprite *sprite)
{
    if (target_of(work, file))
        return;
    EditTarget *target = object_adopt(work, NEW(EditTarget));
    *target = (EditTarget){file, object_adopt(target, hold(sprite)),
                           .holders = object_adopt(target, map_new()),
                           .cycles = object_adopt(target, blob_new())};
    APPEND(work, work->targets, work->count) = target;
    map_put(work->by_file, key_of(file), target);
}

static ListPlace place_after(ListPlace place)
{
    return (ListPlace){place.holder, place.number + 1};
}

static bool add_plan(ListWork *work, const ListPlan *plan, Error *error)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
        add_target(work, lane->track->file, lane->latest);
        if (!plan_rearranges(plan))
            continue;
        ListPlace place = lane->track->place;
        map_put(work->replaced, place_key(place), lane);
        if (lane->track->is_paired && !map_get(work->replaced, place_key(place_after(place))))
            map_put(work->replaced, place_key(place_after(place)), lane);
    }
    for (size_t i = 0; i < plan->tracks->follower_count; i++) {
        Name file = plan->tracks->followers[i].file;
        SCOPED Sprite *sprite = tree_sprite_latest(plan->tree, (SpriteName){.file = file}, error);
        if (!sprite)
            return false;
        add_target(work, file, sprite);
    }
    return true;
}

/* Which frames play */

/* Filler is never let go, since lists that only seem to be replaced may keep it. */
static void mark_listed(const ListWork *work, EditTarget *target, ListPlace place, uint32_t frame)
{
    if (frame == NO_FRAME)
        return;
    bool goes = map_get(work->replaced, place_key(place)) && !work->plans->keeps_unused &&
                !is_filler(target->sprite, frame);
    Fate *fate = fate_of(target, frame);
    fate->was_played = true;
    fate->is_let_go |= goes;
    fate->plays |= !goes;
}

static void mark_cycles(const ListWork *work, EditTarget *target)
{
    const Sprite *sprite = target->sprite;
    for (uint32_t number = 0; number < sprite->cycle_count; number++)
        for (size_t i = 0; i < sprite->cycles[number].count; i++)
            mark_listed(work, target, (ListPlace){target->file, number},
                        sprite->cycles[number].frames[i]);
}

static void mark_outer_lists(const ListWork *work, const ListPlan *plan)
{
    const Tracks *tracks = plan->tracks;
    for (size_t file = 0; file < count_files(plan, plan->main); file++) {
        EditTarget *target = lane_target(work, plan, plan->main, file);
        for (const OuterList *list = tracks->lists; list < tracks->lists + tracks->list_count;
             list++)
            for (size_t i = 0; i < list->numbers.count; i++)
                mark_listed(work, target, list->place, list->numbers.frames[i]);
    }
}

/* Repainting */

static bool same_pixels(const Blob *a, const Blob *b)
{
    return a == b || bytes_equal(bytes_of(a), bytes_of(b));
}

static bool refuse_rival(const EditTarget *target, const ListPlan *plan, size_t step,
                         uint32_t frame, Error *error)
{
    const Fate *fate = &target->frames[frame];
    Error first;
    error_set(&first, 0, "edit only one of them, or make them alike");
    plan_blame_step(fate->painter, fate->step, &first);
    error_set(error, EINVAL, "it is frame %u of %s, and so is another edited picture, %s", frame,
              target->file, first.text);
    return plan_blame_step(plan, step, error);
}

static bool repaint(const ListWork *work, const ListPlan *plan, const Lane *lane, size_t step,
                    Error *error)
{
    Choice *choice = &lane->choices[step];
    EditTarget *target = target_of(work, lane->track->file);
    Fate *fate = fate_of(target, choice->frame);
    bool has_rival = fate->pixels && !same_pixels(fate->pixels, choice->pixels);
    if (has_rival && work->plans->request->are_files)
        return refuse_rival(target, plan, step, choice->frame, error);
    if (has_rival || map_get(work->plans->pinned, frame_key(target->file, choice->frame))) {
        *choice = (Choice){NO_FRAME, choice->pixels, STEP_ADDED, choice->flags};
        return true;
    }
    if (!fate->pixels) {
        *fate = (Fate){true, false, choice->pixels, plan, .step = step};
        map_put(target->holders, hash_bytes(0, bytes_of(choice->pixels)), choice);
    }
    return true;
}

static bool keep_or_repaint(const ListWork *work, const ListPlan *plan, const Lane *lane,
                            size_t step, Error *error)
{
    const Choice *choice = &lane->choices[step];
    if (choice->fate == STEP_REPAINTED && !repaint(work, plan, lane, step, error))
        return false;
    for (size_t file = 0; choice->frame != NO_FRAME && file < count_files(plan, lane); file++)
        fate_of(lane_target(work, plan, lane, file), choice->frame)->plays = true;
    return true;
}

/* Adding */

static bool is_free(EditTarget *target, uint32_t frame)
{
    const Fate *fate = fate_of(target, frame);
    if (fate->plays || frame >= target->sprite->frame_count)
        return !fate->plays;
    /* Games take frame 0 for "nothing", and flags would change what new pixels mean. */
    const Frame *stored = &target->sprite->frames[frame];
    return frame && !stored->flags && (fate->is_let_go || rect_is_empty(stored->box));
}

static uint32_t find_free(const ListWork *work, const ListPlan *plan, const Lane *lane)
{
    EditTarget *own = lane_target(work, plan, lane, 0);
    for (;; own->next_to_try++) {
        size_t file = 0;
        while (file < count_files(plan, lane) &&
               is_free(lane_target(work, plan, lane, file), own->next_to_try))
            file++;
        if (file == count_files(plan, lane))
            return own->next_to_try;
    }
}

/* A follower gets a copy of what it showed at that fraction of the old list. */
static bool copy_for_follower(EditTarget *target, const ListPlan *plan, size_t step, Error *error)
{
    const Lane *main = plan->main;
    uint32_t shown = plan->old_count ? main->old.frames[step * plan->old_count / plan->list->count]
                                     : plan->tracks->resting_frame;
    SCOPED Bitmap *bitmap = frame_or_nothing(target->sprite, target->file, shown, error);
    if (!bitmap)
        return false;
    Blob *pixels = object_adopt(target, blob_new());
    patch_set_frame(pixels, 0, bitmap);
    *fate_of(target, main->choices[step].frame) = (Fate){.plays = true, .pixels = pixels};
    return true;
}

/* `is_new`: no file has the frame yet. Otherwise only those that lack it get a copy. */
static bool provide_followers(const ListWork *work, const ListPlan *plan, size_t step, bool is_new,
                              Error *error)
{
    const Lane *main = plan->main;
    uint32_t frame = main->choices[step].frame;
    if (frame == NO_FRAME || (!is_new && is_filler(main->latest, frame)))
        return true;
    for (size_t file = 1; file < count_files(plan, main); file++) {
        EditTarget *target = lane_target(work, plan, main, file);
        const Fate *fate = fate_of(target, frame);
        bool lacks = !fate->pixels && (frame >= target->sprite->frame_count ||
                                       (is_filler(target->sprite, frame) && !fate->was_played));
        if ((is_new || lacks) && !copy_for_follower(target, plan, step, error))
            return false;
    }
    return true;
}

static bool add_frame(const ListWork *work, const ListPlan *plan, const Lane *lane, size_t step,
                      Error *error)
{
    Choice *choice = &lane->choices[step];
    if (choice->fate == STEP_MOVED && lane == plan->main)
        return provide_followers(work, plan, step, false, error);
    if (choice->fate != STEP_ADDED)
        return true;
    EditTarget *target = target_of(work, lane->track->file);
    uint64_t hash = hash_bytes(0, bytes_of(choice->pixels));
    const Choice *holder = map_get(target->holders, hash);
    if (holder && same_pixels(holder->pixels, choice->pixels)) {
        choice->frame = holder->frame;
        return true;
    }
    choice->frame = find_free(work, plan, lane);
    size_t most = plan->tracks->most_frames;
    if (most && choice->frame >= most) {
        error_set(error, EINVAL,
                  "it would be frame %u of %s, and the game can play none past frame %zu",
                  choice->frame, target->file, most - 1);
        return plan_blame_step(plan, step, error);
    }
    *fate_of(target, choice->frame) =
        (Fate){.plays = true, .pixels = choice->pixels, .flags = choice->flags};
    map_put(target->holders, hash, choice);
    return lane != plan->main || provide_followers(work, plan, step, true, error);
}

typedef bool (*StepTask)(const ListWork *work, const ListPlan *plan, const Lane *lane, size_t step,
                         Error *error);

static bool for_plan(const ListWork *work, const ListPlan *plan, StepTask task, Error *error)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++)
        for (size_t step = 0; step < plan->list->count; step++)
            if (!task(work, plan, lane, step, error))
                return false;
    return true;
}

static bool for_every_step(const ListWork *work, StepTask task, Error *error)
{
    bool is_sound = true;
    for (size_t i = 0; i < work->plans->count; i++) {
        Error fault;
        if (for_plan(work, work->plans->plans[i], task, &fault))
            continue;
        *error = fault;
        is_sound = false;
        if (!plans_report(work->plans, error))
            break;
    }
    return is_sound;
}

/* Writing the lists */

/* The k-th use of a frame comes from its k-th use before, or else from its last. A changed picture
 * in a list of the old length stands for the step that it replaces. */
static size_t origin_of(const ListPlan *plan, const Lane *lane, size_t step)
{
    const Choice *choice = &lane->choices[step];
    if (choice->pixels)
        return plan->list->count == plan->old_count ? step : NO_STEP;
    size_t uses = 0, origin = NO_STEP;
    for (size_t earlier = 0; earlier <= step; earlier++)
        uses += lane->choices[earlier].frame == choice->frame;
    for (size_t old = 0; uses && old < lane->old.count; old++) {
        if (lane->old.frames[old] == choice->frame) {
            origin = old;
            uses--;
        }
    }
    return origin;
}

static void set_cycle(const ListWork *work, ListPlace place, Numbers numbers)
{
    EditTarget *target = target_of(work, place.holder);
    patch_set_cycle(target->cycles, place.number, numbers.frames, numbers.count);
    target->sets_first_cycle |= !place.number;
}

static bool store_list(const ListWork *work, const ListPlan *plan, const Lane *lane,
                       Numbers numbers, Error *error)
{
    ListPlace place = lane->track->place;
    if (lane_is_cycle(lane)) {
        set_cycle(work, place, numbers);
        const Lane *claimant = map_get(work->replaced, place_key(place_after(place)));
        if (lane->track->is_paired && (!claimant || claimant == lane))
            set_cycle(work, place_after(place), numbers);
        return true;
    }
    SCOPED size_t *origins = object_new(numbers.count * sizeof *origins);
    for (size_t step = 0; step < numbers.count; step++)
        origins[step] = origin_of(plan, lane, step);
    return plan->list->folder.sequence->store_list(&(NewList){place, numbers, origins}, work->save,
                                                   error);
}

static void name_followers(const ListWork *work, const ListPlan *plan)
{
    const Tracks *tracks = plan->tracks;
    SCOPED Blob *names = blob_new();
    for (size_t i = 0; i < tracks->follower_count; i++)
        blob_printf(names, "%s%s", i ? ", " : "", tracks->followers[i].creature);
    if (names->size)
        save_warn(
            work->save,
            "%s is shared, so this also changes %s; for a new frame they get a copy of one of "
            "their own",
            plan->main->track->place.holder, blob_text(names));
}

static bool write_list(const ListWork *work, const ListPlan *plan, const Lane *lane, Error *error)
{
    SCOPED uint32_t *frames = object_new(plan->list->count * sizeof *frames);
    Numbers numbers = {frames, plan->list->count};
    bool differs = numbers.count != plan->old_count;
    for (size_t step = 0; step < numbers.count; step++) {
        frames[step] = lane->choices[step].frame;
        differs |= frames[step] != lane_old_frame(lane, step);
    }
    if (!differs)
        return true;
    /* A part that was shorter than the others, and was only repainted, stays so. */
    while (lane_is_cycle(lane) && frames[numbers.count - 1] == NO_FRAME)
        numbers.count--;
    uint64_t place = place_key(lane->track->place);
    if (plan->is_stale || map_get(work->stored, place))
        return FAIL(error, EINVAL, "its list in %s has just been changed in another way",
                    lane->track->place.holder);
    map_put(work->stored, place, plan);
    if (lane == plan->main)
        name_followers(work, plan);
    return store_list(work, plan, lane, numbers, error);
}

static bool write_lists(const ListWork *work, const ListPlan *plan, Error *error)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++)
        if (!write_list(work, plan, lane, error))
            return plan_blame(plan, error);
    const Lane *main = plan->main;
    plan->list->changed = true;
    for (size_t step = 0; plan->list->outcomes && step < plan->list->count; step++)
        plan->list->outcomes[step] =
            (StepOutcome){main->track->file, main->choices[step].frame, main->choices[step].fate};
    return true;
}

/* Writing the frames */

/* A file whose one cycle plays all its frames would play the new ones too. */
static void keep_only_cycle(const ListWork *work, const EditTarget *target)
{
    const FrameList *cycle = target->sprite->cycles;
    SCOPED uint32_t *frames = object_new(cycle->count * sizeof *frames);
    for (size_t i = 0; i < cycle->count; i++)
        frames[i] = cycle->frames[i];
    set_cycle(work, (ListPlace){target->file, 0}, (Numbers){frames, cycle->count});
}

static bool write_sprite(const ListWork *work, EditTarget *target, Error *error)
{
    size_t old_count = target->sprite->frame_count, end = target->count;
    while (end > old_count && !target->frames[end - 1].pixels)
        end--;
    if (end > old_count && target->sprite->cycle_count == 1 && !target->sets_first_cycle)
        keep_only_cycle(work, target);
    SCOPED Bitmap *nothing = bitmap_new((Rect){0}, NULL);
    SCOPED Blob *patch = blob_new();
    for (size_t frame = 0; frame < end; frame++) {
        const Fate *fate = &target->frames[frame];
        if (fate->pixels)
            patch_copy_frame(patch, frame, fate->pixels);
        else if (frame >= old_count || (fate->is_let_go && !fate->plays))
            patch_set_frame(patch, frame, nothing);
        if (fate->flags)
            patch_set_flags(patch, frame, fate->flags);
    }
    blob_append(patch, target->cycles->data, target->cycles->size);
    return save_patch(work->save->shown, work->save, (SpriteName){.file = target->file}, patch,
                      error);
}

static bool gather(ListWork *work, Error *error)
{
    const ListPlans *plans = work->plans;
    for (size_t i = 0; i < plans->count; i++)
        if (!add_plan(work, plans->plans[i], error))
            return plan_blame(plans->plans[i], error);
    for (size_t i = 0; i < work->count; i++)
        mark_cycles(work, work->targets[i]);
    for (size_t i = 0; i < plans->count; i++)
        mark_outer_lists(work, plans->plans[i]);
    return true;
}

static bool write_all_of(const ListWork *work, Error *error)
{
    for (size_t i = 0; i < work->plans->count; i++)
        if (!write_lists(work, work->plans->plans[i], error))
            return false;
    for (size_t i = 0; i < work->count; i++)
        if (!write_sprite(work, work->targets[i], error))
            return false;
    return true;
}

bool plans_carry_out(const ListPlans *plans, Save *save, Error *error)
{
    SCOPED ListWork *work = NEW(ListWork);
    *work = (ListWork){plans, save, .by_file = object_adopt(work, map_new()),
                       .replaced = object_adopt(work, map_new()),
                       .stored = object_adopt(work, map_new())};
    if (gather(work, error)) {
        if (!for_every_step(work, keep_or_repaint, error) ||
            !for_every_step(work, add_frame, error))
            return false;
        if (write_all_of(work, error))
            return true;
    }
    plans_report(plans, error);
    return false;
}
