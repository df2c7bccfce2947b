/* The ways in to plans: lists of pictures, a list of numbers, and one step. */
#include "plan.h"

#include "creaturefs/tree/paint.h"
#include "creaturefs/tree/tree.h"

/* An object: one round of a save. A list that depends on what another makes of the place which they
 * share waits for a second. */
typedef struct {
    Tree *tree;
    Save *save;
    ListPlans *plans;
    bool on_latest, trusts_unchanged;
    Map *claims; /* by place_key, the list that rearranges it */
    PictureList **waiting;
    size_t waiting_count;
    bool has_fault;
} Round;

static Round *round_new(Tree *tree, const PictureLists *request, Save *save)
{
    Round *round = NEW(Round);
    ListPlans *plans = object_adopt(round, NEW(ListPlans));
    *plans = (ListPlans){request, .pinned = object_adopt(plans, map_new())};
    *round = (Round){tree, save, plans, .claims = object_adopt(round, map_new())};
    return round;
}

/* Returns whether to go on. */
static bool note_fault(Round *round, const Error *fault, Error *error)
{
    *error = *fault;
    round->has_fault = true;
    return plans_report(round->plans, fault);
}

static bool check_length(const ListPlan *plan, Error *error)
{
    size_t count = plan->list->count, most = plan->tracks->most_steps;
    if (!count)
        return FAIL(error, EINVAL, "an animation needs at least one step");
    return !most || count <= most ||
           FAIL(error, EINVAL, "it has %zu steps, and the game holds at most %zu", count, most);
}

static void pin_frames(ListPlans *plans, const ListPlan *plan)
{
    for (const Lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
        for (size_t step = 0; step < plan->list->count; step++) {
            const Choice *choice = &lane->choices[step];
            if (choice->fate == STEP_MOVED ||
                (choice->fate == STEP_KEPT && !plans->request->are_files))
                map_put(plans->pinned, frame_key(lane->track->file, choice->frame), plans);
        }
    }
}

/* Takes a plan whose choices are made into the round. */
static void enter(Round *round, ListPlan *plan)
{
    PictureList *list = plan->list;
    const Lane *main = plan->main;
    if (plan_rearranges(plan)) {
        uint64_t place = place_key(main->track->place);
        const PictureList *rival = map_get(round->claims, place);
        if (rival || plan->is_stale) {
            APPEND(round, round->waiting, round->waiting_count) = list;
            return;
        }
        map_put(round->claims, place, list);
    }
    pin_frames(round->plans, plan);
    for (size_t step = 0; list->outcomes && step < list->count; step++)
        list->outcomes[step] =
            (StepOutcome){main->track->file, main->choices[step].frame, STEP_KEPT};
    if (!plan_changes_anything(plan))
        return;
    ListPlans *plans = round->plans;
    APPEND(plans, plans->plans, plans->count) = object_adopt(plans, hold(plan));
}

static bool choose_step(const Round *round, Chooser *chooser, const ListPlan *plan, size_t step,
                        Error *error)
{
    const PictureList *list = plan->list;
    if (round->trusts_unchanged && list->unchanged && list->unchanged[step] &&
        step < plan->old_count) {
        choose_old_step(chooser, step, step);
        return true;
    }
    SCOPED Picture *picture = list->picture(list->context, step, error);
    return (picture && choose_picture(chooser, step, picture, error)) ||
           plan_blame_step(plan, step, error);
}

/* `rival` is the list that has rearranged this one's place in the first round, if any did. */
static bool check_agrees(const ListPlan *plan, const PictureList *rival, Error *error)
{
    return !rival || !plan_rearranges(plan) ||
           FAIL(error, EINVAL, "it shares its list in %s with %s, which has other steps",
                plan->main->track->place.holder, rival->name ? rival->name : "another animation");
}

/* Returns whether to go on. `first` is the first round, in the second. */
static bool add_list(Round *round, PictureList *list, const Round *first, Error *error)
{
    Error fault;
    SCOPED ListPlan *plan = plan_begin(round->tree, list, round->on_latest, &fault);
    if (!plan || !check_length(plan, &fault)) {
        plan_blame(&(ListPlan){.list = list}, &fault);
        return note_fault(round, &fault, error);
    }
    SCOPED Chooser *chooser = chooser_new(round->plans, plan, round->save);
    bool is_sound = true;
    for (size_t step = 0; step < list->count; step++) {
        if (choose_step(round, chooser, plan, step, &fault))
            continue;
        is_sound = false;
        if (!note_fault(round, &fault, error))
            return false;
    }
    if (!is_sound)
        return true;
    uint64_t place = place_key(plan->main->track->place);
    const PictureList *rival = first ? map_get(first->claims, place) : NULL;
    if (first && !rival)
        rival = map_get(round->claims, place);
    if (chooser_finish(chooser, &fault) && check_agrees(plan, rival, &fault)) {
        enter(round, plan);
        return true;
    }
    plan_blame(plan, &fault);
    return note_fault(round, &fault, error);
}

static bool finish_round(const Round *round, Error *error)
{
    /* The other lists may have faults too, which show only when frames are given out. */
    Error later;
    if (round->has_fault && round->plans->request->on_fault)
        plans_carry_out(round->plans, round->save, &later);
    return !round->has_fault && plans_carry_out(round->plans, round->save, error);
}

static bool run_second_round(const Round *first, Error *error)
{
    SCOPED Round *round = round_new(first->tree, first->plans->request, first->save);
    round->on_latest = true;
    for (size_t i = 0; i < first->waiting_count; i++)
        if (!add_list(round, first->waiting[i], first, error))
            return false;
    return finish_round(round, error);
}

static bool add_lists(Round *round, Error *error)
{
    const PictureLists *request = round->plans->request;
    for (size_t i = 0; i < request->count; i++) {
        request->lists[i].changed = false;
        if (!add_list(round, &request->lists[i], NULL, error))
            return false;
    }
    return true;
}

/* A file that was made from pictures may have colours to spare. They are given out once for all the
 * lists, which are then planned anew. */
static Round *plan_with_more_colours(const Round *tried, Error *error)
{
    const ListPlans *plans = tried->plans;
    size_t cursor = 0;
    for (Name file = map_next(plans->to_fit, &cursor); file;
         file = map_next(plans->to_fit, &cursor))
        if (!fit_palette(tried->tree, (SpriteName){.file = file}, plans->wanted, tried->save,
                         error))
            return NULL;
    SCOPED Round *round = round_new(tried->tree, plans->request, tried->save);
    round->on_latest = tried->on_latest;
    round->trusts_unchanged = tried->trusts_unchanged;
    return add_lists(round, error) ? hold(round) : NULL;
}

static bool run_rounds(Round *tried, Error *error)
{
    Save *save = tried->save;
    size_t warning_count = save->warning_count, difference = save->difference;
    if (!add_lists(tried, error))
        return false;
    bool tries_again = tried->plans->wanted && !tried->has_fault;
    if (tries_again) {
        save->warning_count = warning_count;
        save->difference = difference;
    }
    SCOPED Round *round = tries_again ? plan_with_more_colours(tried, error) : hold(tried);
    return round && finish_round(round, error) && run_second_round(round, error);
}

bool save_picture_lists(Tree *tree, PictureLists *lists, Save *save, Error *error)
{
    SCOPED Round *round = round_new(tree, lists, save);
    round->on_latest = save->repeated;
    round->trusts_unchanged = !save->repeated;
    return run_rounds(round, error);
}

bool save_frame_numbers(Tree *tree, const Node *folder, Numbers numbers, Save *save, Error *error)
{
    PictureList list = {*folder, .count = numbers.count};
    PictureLists request = {&list, .count = 1};
    SCOPED Round *round = round_new(tree, &request, save);
    round->plans->keeps_unused = true;
    SCOPED ListPlan *plan = plan_begin(tree, &list, true, error);
    if (!plan || !check_length(plan, error))
        return false;
    SCOPED Chooser *chooser = chooser_new(round->plans, plan, save);
    for (size_t step = 0; step < numbers.count; step++)
        if (!choose_frame(chooser, step, numbers.frames[step], error))
            return false;
    if (!chooser_finish(chooser, error))
        return false;
    enter(round, plan);
    return finish_round(round, error);
}

bool latest_step_count(Tree *tree, const Node *folder, size_t *count, Error *error)
{
    PictureList list = {.folder = *folder};
    SCOPED ListPlan *plan = plan_begin(tree, &list, true, error);
    if (plan)
        *count = plan->old_count;
    return plan != NULL;
}

static Picture *the_picture(void *picture, size_t step, Error *error)
{
    (void)step, (void)error;
    return hold(picture);
}

bool save_step(Tree *tree, const Node *node, const Picture *picture, Save *save, Error *error)
{
    size_t count;
    if (!latest_step_count(tree, node, &count, error))
        return false;
    if (node->index > count)
        return FAIL(error, EINVAL, "the next step is number %zu", count);
    count = MAX(count, (size_t)node->index + 1);
    SCOPED bool *unchanged = object_new(count * sizeof *unchanged);
    for (size_t step = 0; step < count; step++)
        unchanged[step] = step != node->index;
    PictureList list = {*node, .count = count, the_picture, (void *)picture,
                        .unchanged = unchanged};
    PictureLists request = {&list, .count = 1};
    SCOPED Round *round = round_new(tree, &request, save);
    round->on_latest = round->trusts_unchanged = true;
    return run_rounds(round, error);
}

Answer tree_find_animation(Tree *tree, Name creature, const char *action, const char *orientation,
                           Node *folder, Error *error)
{
    if (!tree->game->find_animation)
        return ABSENT;
    return tree->game->find_animation(tree, creature, action, orientation, folder, error);
}
