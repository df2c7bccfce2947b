#include "planning.h"
#include "spots.h"

#include <string.h>

/* An action with no row here is made only if it is given. */
static const StandIn stand_ins[] = {
    {"stand", "stance", false},
    {"stand", "walk", true},
    {"stance", "stand", false},
    {"walk", "run", false},
    {"walk", "stand", false},
    {"run", "walk", false},
    {"get-hit", "stance", false},
    {"die", "sleep", false},
    {"twitch", "die", true},
    {"sleep", "die", false},
    {"get-up", "sleep", false},
    {"get-up", "die", false},
    {"attack-1", "attack-2", false},
    {"attack-1", "attack-3", false},
    {"attack-1", "attack-5", false},
    {"attack-1", "attack-4", false},
    {"attack-2", "attack-1", false},
    {"attack-3", "attack-1", false},
    {"attack-4", "attack-1", false},
    {"attack-5", "attack-1", false},
    {"spell", "cast", false},
    {"spell", "stance", false},
    {"spell", "stand", false},
    {"cast", "spell", false},
    {"cast", "attack-1", false},
    {"stand-to-stance", "stance", true},
    {"stance-to-stand", "stand", true},
    {"stand-fidget-1", "stand", false},
    {"stance-fidget-1", "stance", false},
    {"talk-1", "stand", false},
    {"effect", "effect-2", false},
    {"*", "stance", false},
    {"*", "stand", false},
    {"*", "walk", true},
    {0},
};

/* An object. */
typedef struct {
    Outfit outfit;
    Recipe *recipe;
    PlanKind kind;
    const Spots *spots;
    Orders *orders;
    const char *sides[SIDE_COUNT + 1];
    FillRules rules;
    bool gives_odd_sides;
    Order *twins; /* wanted only for files that exist, or are made anyway */
    size_t twin_count;
} Planner;

/* What the body has of one action. Each mask has a bit for every side. */
typedef struct {
    unsigned has_art, ordered;
    bool is_paired;   /* each odd side only repeats the one before it */
    bool is_wanted;   /* its gaps are filled in */
    Order previous;   /* the last one that was made of pictures */
    Name copied_from; /* the body's own action that has stood in, or NULL */
} ActionState;

static bool is_rising_from_a_fall(const char *action, const char *from)
{
    return strcmp(action, "get-up") == 0 &&
           (strcmp(from, "die") == 0 || strcmp(from, "sleep") == 0);
}

/* Orders */

static void add_order(Planner *planner, const Spot *spot, unsigned part, Order order)
{
    const Body *body = planner->outfit.body;
    const Move *move = spot->view.move;
    order.file = spot_file(body, spot, move_pattern(move, &body->art), part);
    order.cycle = spot->place.cycle;
    /* Filler after a file's end would hide that it lacks an action, which the game can make up. */
    bool exists = file_set_has(body->art.files, order.file);
    order.file_cycles = exists ? spot_block_end(spot) : spot_file_cycles(body, spot);
    APPEND(planner->orders, planner->orders->items, planner->orders->count) = order;
    if (!body->art.split || !move->twin)
        return;
    order.file = spot_file(body, spot, move->twin, part);
    APPEND(planner, planner->twins, planner->twin_count) = order;
}

/* Of several parts, one gets the whole picture and the others blank steps. An ankheg is its last
 * part, and the first is the ground. */
static void order_pictures(Planner *planner, const Spot *spot, Order order)
{
    const Body *body = planner->outfit.body;
    unsigned drawn = body->scheme->part_names ? body->parts - 1 : 0;
    for (unsigned part = 0; part < body->parts; part++) {
        Order blank = {.count = order.count, .remakes_file = order.remakes_file};
        add_order(planner, spot, part, part == drawn ? order : blank);
    }
}

static bool is_ordered(const Orders *orders, Name file)
{
    for (size_t i = 0; i < orders->count; i++)
        if (orders->items[i].file == file)
            return true;
    return false;
}

static void add_twins(Planner *planner)
{
    Orders *orders = planner->orders;
    for (const Order *twin = planner->twins; twin < planner->twins + planner->twin_count; twin++)
        if (file_set_has(orders->body->art.files, twin->file) || is_ordered(orders, twin->file))
            APPEND(orders, orders->items, orders->count) = *twin;
}

/* Filling in from the body's own actions */

static bool order_copy(Planner *planner, const Spot *spot, const Spot *from, const StandIn *row,
                       Error *error)
{
    const Body *body = planner->outfit.body;
    for (unsigned part = 0; part < body->parts; part++) {
        IeTrack track = find_track(&planner->outfit, &body->art, from->view, part, NULL, error);
        if (track.answer == UNREADABLE)
            return false;
        if (track.answer != FOUND)
            continue;
        size_t first = row->last_step_only ? track.cycle->count - 1 : 0;
        Order order = {.count = track.cycle->count - first,
                       .sprite = object_adopt(planner->orders, track.sprite),
                       .frames = track.cycle->frames + first,
                       .is_mirrored = track.mirrored,
                       .is_backwards = is_rising_from_a_fall(spot->action, from->action),
                       .group = planner->orders->count + 1};
        add_order(planner, spot, part, order);
    }
    return true;
}

/* FOUND if an action of the body is nearer than any that is given, and has been ordered. */
static Answer fill_from_body(Planner *planner, const Spot *spot, ActionState *state, Error *error)
{
    if (planner->kind != PLAN_COPY || recipe_gives_action(planner->recipe, spot->action))
        return ABSENT;
    for (const StandIn *row = stand_ins; row->action; row++) {
        if (strcmp(row->action, spot->action) != 0 && *row->action != '*')
            continue;
        if (recipe_gives_action(planner->recipe, row->from))
            return ABSENT;
        const Spot *from = spots_find(planner->spots, row->from, spot->view.side);
        if (!from)
            continue;
        Answer art = find_art(&planner->outfit, &planner->outfit.body->art, from->view, error);
        if (art == ABSENT)
            continue;
        state->copied_from = from->action;
        return art == FOUND && order_copy(planner, spot, from, row, error) ? FOUND : UNREADABLE;
    }
    return ABSENT;
}

/* One action */

/* The pictures for a spot: its own, or those of the side that the game mirrors from it. */
static Animation *given_for(const Planner *planner, const Spot *spot)
{
    Animation *own = recipe_animation(planner->recipe, spot->action, spot->orientation);
    const Spot *opposite = spots_find(planner->spots, spot->action, SIDE_COUNT - spot->view.side);
    if (own || !opposite || !opposite->place.mirrored)
        return own;
    return recipe_animation(planner->recipe, opposite->action, opposite->orientation);
}

static bool has_side(unsigned mask, unsigned side)
{
    return mask >> side & 1;
}

/* Whether the given pictures are stored here, and not as an edit of an animation that exists. */
static bool takes(const Planner *planner, const ActionState *state, const Spot *spot)
{
    unsigned side = spot->view.side;
    return !spot->place.mirrored && given_for(planner, spot) &&
           (planner->kind == PLAN_COPY || !has_side(state->has_art, side) ||
            (state->is_paired && side % 2));
}

/* An unsplit monster with no sleep or get-up plays its death for them. */
static bool is_needed(const Planner *planner, const Spot *spot)
{
    bool is_optional = planner->outfit.body->scheme->can_split && !spot->view.move->split;
    if (planner->kind == PLAN_EXTEND || (planner->kind == PLAN_COPY && is_optional))
        return false;
    for (const StandIn *row = stand_ins; row->action; row++)
        if (strcmp(row->action, spot->action) == 0)
            return true;
    return false;
}

static bool survey_action(const Planner *planner, const Spot *first, const Spot *end,
                          ActionState *state, Error *error)
{
    Answer paired = find_paired_sides(&planner->outfit, first->view.move, error);
    if (paired == UNREADABLE)
        return false;
    *state = (ActionState){.is_paired = paired == FOUND, .is_wanted = is_needed(planner, first)};
    for (const Spot *spot = first; spot < end; spot++) {
        Answer art = find_art(&planner->outfit, &planner->outfit.body->art, spot->view, error);
        if (art == UNREADABLE)
            return false;
        state->has_art |= (unsigned)(art == FOUND) << spot->view.side;
        state->is_wanted |= takes(planner, state, spot);
    }
    return true;
}

static void order_animation(Planner *planner, const Spot *spot, ActionState *state, bool is_given)
{
    const Animation *pictures =
        recipe_fill(planner->recipe, &planner->rules, spot->action, spot->orientation);
    const Animation *original = pictures->original ? pictures->original : pictures;
    state->previous = (Order){.count = pictures->count,
                              .pictures = pictures,
                              .is_backwards = is_rising_from_a_fall(spot->action, original->action),
                              .group = is_given ? 0 : planner->orders->count + 1,
                              .remakes_file = is_given && planner->kind == PLAN_COPY};
    state->ordered |= 1U << spot->view.side;
    order_pictures(planner, spot, state->previous);
}

static bool plan_spot(Planner *planner, const Spot *spot, ActionState *state, Error *error)
{
    unsigned side = spot->view.side;
    if (takes(planner, state, spot)) {
        given_for(planner, spot)->is_taken = true;
        order_animation(planner, spot, state, true);
        return true;
    }
    if (state->is_paired && !planner->gives_odd_sides && side % 2 &&
        has_side(state->ordered, side - 1)) {
        order_pictures(planner, spot, state->previous);
        return true;
    }
    if (!state->is_wanted || has_side(state->has_art, side))
        return true;
    Answer copied = fill_from_body(planner, spot, state, error);
    if (copied == ABSENT)
        order_animation(planner, spot, state, false);
    return copied != UNREADABLE;
}

/* In a copy, new art beside old is easy to overlook. */
static void tell_what_stays(const Planner *planner, const Spot *first, const Spot *end,
                            const ActionState *state)
{
    SCOPED Blob *sides = blob_new();
    for (const Spot *spot = first; spot < end; spot++) {
        unsigned side = spot->view.side;
        if (!spot->place.mirrored && has_side(state->has_art & ~state->ordered, side) &&
            !(state->is_paired && side % 2))
            blob_printf(sides, "%s%s", sides->size ? ", " : "", spot->orientation);
    }
    if (sides->size)
        recipe_note(planner->recipe, "%s: %s taken from %s", first->action, blob_text(sides),
                    planner->recipe->like->id);
}

static bool plan_action(Planner *planner, const Spot *first, const Spot *end, Error *error)
{
    ActionState state;
    if (!survey_action(planner, first, end, &state, error))
        return false;
    for (const Spot *spot = first; spot < end; spot++)
        if (!spot->place.mirrored && !plan_spot(planner, spot, &state, error))
            return false;
    if (state.copied_from)
        recipe_note(planner->recipe, "filled in %s from the %s of %s", first->action,
                    state.copied_from, planner->recipe->like->id);
    else if (planner->kind == PLAN_COPY && state.ordered)
        tell_what_stays(planner, first, end, &state);
    return true;
}

static void choose_rules(Planner *planner)
{
    const Layout *layout = planner->outfit.body->layout;
    bool is_compass = !layout || layout->step < SIDE_COUNT;
    for (unsigned side = 0; side < (is_compass ? SIDE_COUNT : 1); side++)
        planner->sides[side] = side_name(layout, side);
    planner->rules = (FillRules){stand_ins, planner->sides, is_compass};
    for (const Spot *spot = planner->spots->items;
         spot < planner->spots->items + planner->spots->count; spot++)
        planner->gives_odd_sides |= spot->view.side % 2 && given_for(planner, spot);
}

Orders *plan_orders(Tree *tree, const Body *body, Recipe *recipe, PlanKind kind, Error *error)
{
    SCOPED Planner *planner = NEW(Planner);
    *planner = (Planner){{.tree = tree, .body = body}, .recipe = recipe, .kind = kind};
    planner->spots = object_adopt(planner, body_spots(tree, body, error));
    if (!planner->spots)
        return NULL;
    planner->orders = object_adopt(planner, NEW(Orders));
    planner->orders->body = object_adopt(planner->orders, hold(body));
    choose_rules(planner);
    const Spot *last = planner->spots->items + planner->spots->count;
    for (const Spot *first = planner->spots->items, *end = first; first < last; first = end) {
        while (end < last && end->action == first->action)
            end++;
        if (!plan_action(planner, first, end, error))
            return NULL;
    }
    add_twins(planner);
    return hold(planner->orders);
}
