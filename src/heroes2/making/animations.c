/* From a recipe's pictures to frames and the FRM's lists. */
#include "workshop.h"

#include "heroes2/view/view.h"

#include "creaturefs/tree/picture_lists.h"

#include <math.h>
#include <string.h>

#define HEX_WIDTH 44
#define GLIDING_STEPS 8 /* for a creature that was given no walk */

static const StandIn stand_ins[] = {
    {"standing", "fidget-1", false},
    {"standing", "walk", false},
    {"standing", "melee-attack", false},
    {"standing", "wince", false},
    {"walk", "standing", false},
    {"main-move", "full-move", false},
    {"full-move", "main-move", false},
    {"wince", "standing", false},
    {"dying", "wince", false},
    {"melee-attack", "melee-attack-2hex", false},
    {"melee-attack", "ranged-attack", false},
    {"*", "standing", false},
    {0},
};

const Animation *fill_in(Recipe *recipe, const char *action, const char *orientation)
{
    static const FillRules rules = {stand_ins, heroes2_directions, false};
    return recipe_fill(recipe, &rules, action, orientation);
}

/* One list */

typedef struct {
    const Animation *animation;
    size_t count;   /* of steps; the animation's pictures are spread over them */
    bool advances;  /* they are drawn on the spot, and are to cross a hex */
    bool is_repeat; /* they have been given to another list already */
} Steps;

/* Half a pace lies before the first step, and half after the last. */
static int advance_at(size_t step, size_t count)
{
    return (int)lround(HEX_WIDTH * ((double)step + 0.5) / (double)count);
}

static Picture *picture_at_step(void *context, size_t step, Error *error)
{
    const Steps *steps = context;
    const Picture *given =
        animation_picture(steps->animation, step * steps->animation->count / steps->count, error);
    if (!given)
        return NULL;
    Picture *placed = NEW(Picture);
    *placed = *given;
    object_adopt(placed, given);
    placed->box.x += steps->advances ? advance_at(step, steps->count) : 0;
    return placed;
}

static bool give_steps(H2Workshop *shop, const char *action, Steps steps, FrameUse use,
                       Error *error)
{
    const Animation *animation = steps.animation;
    StepOutcome outcomes[FRM_LIST_SIZE] = {0};
    PictureList list = {.name = name_format("%s/%s", animation->action, animation->orientation),
                        .count = steps.count,
                        .picture = picture_at_step,
                        .context = &steps,
                        .frame_use = use,
                        .outcomes = outcomes};
    if (tree_find_animation(shop->tree, shop->recipe->id, action, animation->orientation,
                            &list.folder, error) != FOUND)
        return FAIL_IN(error, "%s", list.name);
    size_t warning_count = shop->save->warning_count;
    if (!save_picture_lists(shop->tree, &(PictureLists){&list, .count = 1}, shop->save, error))
        return false;
    /* What is wrong with these pictures has been said of the list that they were given for. */
    if (animation->original || steps.is_repeat)
        shop->save->warning_count = warning_count;
    for (size_t step = 0; step < steps.count; step++)
        shop->has_new_frames |= outcomes[step].fate == STEP_ADDED;
    return true;
}

/* Filling in. A copy can be repainted later without touching what it was copied from. */

static bool fill_if_empty(H2Workshop *shop, const char *action, const char *orientation,
                          FrameUse use, Error *error)
{
    Frm frm;
    if (!read_frm(shop->tree->store, shop->species.frm, &frm, error))
        return false;
    if (frm_used(&frm, list_named(action, orientation)))
        return true;
    const Animation *filled = fill_in(shop->recipe, action, orientation);
    if (!filled)
        return true;
    SCOPED Sprite *sprite =
        tree_sprite_latest(shop->tree, (SpriteName){.file = shop->species.icn}, error);
    if (!sprite)
        return false;
    Steps steps = {filled, .count = MIN(filled->count, FRM_LIST_SIZE)};
    if (!shop->has_new_frames || sprite->frame_count + steps.count > PLAYABLE_FRAMES)
        use = FRAMES_UNPAINTED;
    return give_steps(shop, action, steps, use, error);
}

static bool fill_action(H2Workshop *shop, const char *action, Error *error)
{
    for (const char *const *direction = heroes2_directions; *direction; direction++)
        if (list_named(action, *direction) &&
            !fill_if_empty(shop, action, *direction, FRAMES_COPIED, error))
            return false;
    return true;
}

/* The game may pick any fidget up to the last. One that is filled in shows the very frames that the
 * creature stands in, so that it stays unseen when they are repainted. */
static bool fill_fidgets(H2Workshop *shop, Error *error)
{
    Frm frm;
    if (!read_frm(shop->tree->store, shop->species.frm, &frm, error))
        return false;
    bool is_needed = false;
    for (int number = FRM_FIDGETS; number >= 1; number--) {
        Name action = name_format("fidget-%d", number);
        is_needed |=
            recipe_gives_action(shop->recipe, action) || (number == 1 && shop->is_from_nothing);
        const FrmField *list = list_named(action, "forward");
        if (frm_used(&frm, list) || !is_needed)
            continue;
        frm_set(&frm, list - 1, 0, 1);
        frm_set(&frm, list, 0, frm_get(&frm, list_named("standing", "forward"), 0));
        recipe_note(shop->recipe, "filled in %s from standing", action);
    }
    return put_frm(shop->save, shop->species.frm, &frm, error);
}

/* Walking */

static const char *const whole_moves[] = {"main-move", "full-move"};

static bool is_in_folder(const Recipe *recipe, const char *action)
{
    const Item *body = recipe->folder ? item_find(recipe->folder, "default") : NULL;
    return body && item_find(body, action);
}

/* The pieces that led into the old stride and out of it do not fit a new one. */
static void drop_other_pieces(const H2Workshop *shop, Frm *frm)
{
    static const char *const pieces[] = {"start-move", "sub-start-move", "sub-end-move",
                                         "end-move"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        const FrmField *list = list_named(pieces[i], "forward");
        if (!frm_used(frm, list) || is_in_folder(shop->recipe, pieces[i]))
            continue;
        frm_set(frm, list - 1, 0, 0);
        recipe_note(shop->recipe, "%s is emptied, since the stride crosses the whole hex",
                    pieces[i]);
    }
}

/* A flyer is moved by the game, and keeps its take-off and landing. */
static bool set_advances(H2Workshop *shop, Error *error)
{
    if (shop->species.flies)
        return true;
    Frm frm;
    if (!read_frm(shop->tree->store, shop->species.frm, &frm, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(whole_moves); i++) {
        const FrmField *list = list_named(whole_moves[i], "forward");
        for (size_t step = 0, count = frm_used(&frm, list); step < count; step++)
            frm_set(&frm, frm_advances(list), step, advance_at(step, count));
    }
    drop_other_pieces(shop, &frm);
    return put_frm(shop->save, shop->species.frm, &frm, error);
}

static bool give_stride(H2Workshop *shop, const Animation *walk, Error *error)
{
    Steps steps = {walk, walk->count, .advances = !shop->species.flies};
    if (walk->original)
        steps.count = MAX(steps.count, GLIDING_STEPS);
    if (steps.count > FRM_LIST_SIZE)
        return FAIL(error, EINVAL,
                    "%s: it has %zu pictures, and a stride has at most %d. The walk that an export "
                    "shows is put together from main-move and its like; edit those, or give one "
                    "stride that is drawn on the spot",
                    walk->path, steps.count, FRM_LIST_SIZE);
    for (size_t i = 0; i < COUNT_OF(whole_moves); i++) {
        steps.is_repeat = i > 0;
        if (!give_steps(shop, whole_moves[i], steps, FRAMES_UNPAINTED, error))
            return false;
    }
    return set_advances(shop, error);
}

/* Pictures that are given as a move have their advance drawn in. */
static bool complete_moves(H2Workshop *shop, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(whole_moves); i++)
        if (!fill_if_empty(shop, whole_moves[i], "forward", FRAMES_UNPAINTED, error))
            return false;
    return shop->like || set_advances(shop, error);
}

static bool give_walk(H2Workshop *shop, Error *error)
{
    Recipe *recipe = shop->recipe;
    const Animation *walk = recipe_animation(recipe, "walk", "forward");
    if (recipe->creature && !shop->is_from_nothing)
        return !walk || give_stride(shop, walk, error);
    if (recipe_gives_action(recipe, "main-move") ||
        (!walk && recipe_gives_action(recipe, "full-move"))) {
        if (walk)
            recipe_note(recipe, "walk is passed over, since main-move is given");
        return complete_moves(shop, error);
    }
    if (!walk && !shop->like)
        walk = fill_in(recipe, "walk", "forward");
    return !walk || give_stride(shop, walk, error);
}

/* The whole creature */

bool give_animations(H2Workshop *shop, Error *error)
{
    static const char *const needed[] = {"standing", "wince", "dying", "melee-attack"};
    Recipe *recipe = shop->recipe;
    for (size_t i = 0; i < recipe->animation_count; i++) {
        Animation *given = &recipe->animations[i];
        given->is_taken = true;
        if (list_named(given->action, given->orientation) &&
            !give_steps(shop, given->action, (Steps){given, .count = given->count},
                        FRAMES_UNPAINTED, error))
            return false;
    }
    if (!give_walk(shop, error))
        return false;
    for (size_t i = 0; (shop->is_from_nothing || shop->like) && i < COUNT_OF(needed); i++)
        if (!fill_action(shop, needed[i], error))
            return false;
    for (size_t i = 0; i < recipe->animation_count; i++)
        if (!fill_action(shop, recipe->animations[i].action, error))
            return false;
    return fill_fidgets(shop, error);
}
