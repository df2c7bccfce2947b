/* A creature's actions, timed as the game plays them at its slowest combat speed. */
#include "view.h"

#include "creaturefs/base/log.h"
#include "creaturefs/base/text.h"
#include "creaturefs/tree/animation_files.h"
#include "creaturefs/tree/tracks.h"

#include <math.h>
#include <string.h>

#define FIDGET_MS 150
#define FIGHT_MS 120
#define TAKE_OFF_SLOWNESS 1.3

typedef enum {
    PACE_STEP,
    PACE_WHOLE_STEP,
    PACE_FIDGET,
    PACE_FIGHT,
    PACE_SHOT,
    COMPOSED_WALK,
    COMPOSED_MISSILE
} Pace;

typedef struct {
    const char *name;
    const char *stem; /* of its FRM keys; * stands for the direction */
    Pace pace;
    bool returns; /* the next row is its return */
} FrmAction;

enum { START, SUB_START, MAIN, SUB_END, END, FULL, SCRATCH, STANDING };

static const FrmAction actions[] = {
    [START] = {"start-move", "start-move", PACE_STEP, false},
    [SUB_START] = {"sub-start-move", "sub-start-move", PACE_STEP, false},
    [MAIN] = {"main-move", "main-move", PACE_STEP, false},
    [SUB_END] = {"sub-end-move", "sub-end-move", PACE_STEP, false},
    [END] = {"end-move", "end-move", PACE_STEP, false},
    [FULL] = {"full-move", "full-move", PACE_WHOLE_STEP, false},
    [SCRATCH] = {"move", "move", PACE_WHOLE_STEP, false},
    [STANDING] = {"standing", "standing", PACE_FIDGET, false},
    {"fidget-1", "fidget-1", PACE_FIDGET, false},
    {"fidget-2", "fidget-2", PACE_FIDGET, false},
    {"fidget-3", "fidget-3", PACE_FIDGET, false},
    {"fidget-4", "fidget-4", PACE_FIDGET, false},
    {"fidget-5", "fidget-5", PACE_FIDGET, false},
    {"dying", "dying", PACE_FIGHT, false},
    {"wince", "wince", PACE_FIGHT, false},
    {"wince-return", "wince-return", PACE_FIGHT, false},
    {"melee-attack", "melee-attack-*", PACE_FIGHT, true},
    {"melee-attack-return", "melee-attack-*-return", PACE_FIGHT, false},
    {"melee-attack-2hex", "melee-attack-*-2hex", PACE_FIGHT, true},
    {"melee-attack-2hex-return", "melee-attack-*-2hex-return", PACE_FIGHT, false},
    {"ranged-attack", "ranged-attack-*", PACE_SHOT, true},
    {"ranged-attack-return", "ranged-attack-*-return", PACE_SHOT, false},
    {"walk", "", COMPOSED_WALK, false},
    {"missile", "", COMPOSED_MISSILE, false},
};

enum { UP, FORWARD, DOWN, DIRECTION_COUNT };
const char *const heroes2_directions[] = {"up", "forward", "down", NULL};

/* The pieces of each hex of a walk of three, and of one flight. */
static const size_t walk_hexes[][3] = {
    {START, MAIN, SUB_END}, {SUB_START, MAIN, SUB_END}, {SUB_START, MAIN, END}};
static const size_t flight[] = {START, MAIN, END};
#define MIDDLE_HEX walk_hexes[1]

/* A creature with its files at hand. */
typedef struct {
    const Species *species;
    Frm frm;
    SpriteName name;
    const Sprite *sprite;
} Actor;

static double value_of(const Actor *actor, const char *key)
{
    return frm_get(&actor->frm, frm_field(key), 0);
}

/* NULL for a direction that the action does not have. */
static const FrmField *list_of(const FrmAction *action, size_t direction)
{
    const char *star = strchr(action->stem, '*');
    if (!star && direction != FORWARD)
        return NULL;
    SCOPED char *key = star ? text_format("%.*s%s%s-animation", (int)(star - action->stem),
                                          action->stem, heroes2_directions[direction], star + 1)
                            : text_format("%s-animation", action->stem);
    return frm_field(key);
}

static size_t length_of(const Actor *actor, const FrmAction *action, size_t direction)
{
    const FrmField *list = list_of(action, direction);
    return list ? frm_used(&actor->frm, list) : 0;
}

static double step_ms(const Actor *actor, const size_t *pieces, size_t count)
{
    size_t frames = 0;
    for (size_t i = 0; i < count; i++)
        frames += length_of(actor, &actions[pieces[i]], FORWARD);
    return value_of(actor, "step-time") / (double)MAX(frames, 1);
}

static double frame_ms(const Actor *actor, const FrmAction *action, size_t direction)
{
    double length = (double)MAX(length_of(actor, action, direction), 1);
    switch (action->pace) {
    case PACE_STEP:
        /* A flyer's cycle is timed by the frames that move it. */
        if (actor->species->flies)
            return step_ms(actor, MIDDLE_HEX + 1, 2) *
                   (action == &actions[START] ? TAKE_OFF_SLOWNESS : 1);
        return step_ms(actor,
                       action == &actions[START] ? walk_hexes[0]
                       : action == &actions[END] ? walk_hexes[2]
                                                 : MIDDLE_HEX,
                       3);
    case PACE_WHOLE_STEP:
        return value_of(actor, "step-time") / length;
    case PACE_SHOT:
        return value_of(actor, "shooting-time") / length;
    default:
        return action->pace == PACE_FIGHT ? FIGHT_MS : FIDGET_MS;
    }
}

static void add_frame(Sequence *sequence, const Actor *actor, uint32_t frame, double milliseconds,
                      int dx)
{
    sequence_add_step(sequence, fmax(milliseconds, 0));
    if (frame < actor->sprite->frame_count)
        sequence_add_cel(sequence, actor->sprite, (Cel){actor->name, frame, .dx = dx});
}

/* A walker's forward motion is in the artwork; `on_the_spot` takes it out, as the creature window
 * does. A flyer is moved by the game. */
static void add_list(Sequence *sequence, const Actor *actor, const FrmAction *action,
                     size_t direction, double milliseconds, bool on_the_spot)
{
    const FrmField *list = list_of(action, direction);
    const FrmField *offsets = on_the_spot && !actor->species->flies ? frm_advances(list) : NULL;
    for (size_t i = 0; i < length_of(actor, action, direction); i++) {
        uint32_t frame = frame_at(&actor->frm, list, i);
        if (frame != NO_FRAME && frame >= actor->sprite->frame_count)
            log_once(LOG_WARNING, "%s: %s plays frame %d, and %s has only %zu", actor->species->frm,
                     list->key, (int8_t)frame, actor->name.file, actor->sprite->frame_count);
        add_frame(sequence, actor, frame, milliseconds,
                  offsets ? -(int)frm_get(&actor->frm, offsets, i) : 0);
    }
}

static void add_walk(Sequence *sequence, const Actor *actor)
{
    sequence->why_read_only =
        "walk is put together from other actions; edit the frames in main-move and its like";
    if (actor->species->flies) {
        for (size_t i = 0; i < COUNT_OF(flight); i++)
            add_list(sequence, actor, &actions[flight[i]], FORWARD,
                     frame_ms(actor, &actions[flight[i]], FORWARD), true);
        return;
    }
    for (size_t hex = 0; hex < COUNT_OF(walk_hexes); hex++)
        for (size_t i = 0; i < 3; i++)
            add_list(sequence, actor, &actions[walk_hexes[hex][i]], FORWARD,
                     step_ms(actor, walk_hexes[hex], 3), true);
}

static bool build_action(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                         Error *error)
{
    const FrmAction *action = &actions[key->action];
    Actor actor;
    actor.species = species_of(tree, key, &actor.frm, error);
    if (!actor.species)
        return false;
    actor.name = (SpriteName){.file = action->pace == COMPOSED_MISSILE ? actor.species->missile
                                                                       : actor.species->icn};
    if (!actor.name.file)
        return FAIL(error, ENOENT, "%s has no missile any more", key->subject);
    SCOPED Sprite *sprite = tree_sprite(tree, actor.name, error);
    if (!sprite)
        return false;
    actor.sprite = sprite;
    sequence->cycle = action->name;
    if (action->pace == COMPOSED_MISSILE) {
        add_frame(sequence, &actor, key->side, FIGHT_MS, 0);
    } else if (action->pace == COMPOSED_WALK) {
        add_walk(sequence, &actor);
    } else {
        sequence->cycle = list_of(action, key->side)->key;
        sequence->frames_are_editable = true;
        bool is_preview = purpose == FOR_PREVIEW;
        for (const FrmAction *part = action; part <= action + (is_preview && action->returns);
             part++)
            add_list(sequence, &actor, part, key->side, frame_ms(&actor, part, key->side),
                     is_preview);
    }
    return true;
}

static bool find_tracks(Tree *tree, const Key *key, Tracks *tracks, Error *error)
{
    return find_list_tracks(tree, key, list_of(&actions[key->action], key->side), tracks, error);
}

static const SequenceKind composed_sequence = {.build = build_action};
static const SequenceKind list_sequence = {
    .build = build_action, .find_tracks = find_tracks, .store_list = store_frm_list};

static bool is_composed(const FrmAction *action)
{
    return action->pace == COMPOSED_WALK || action->pace == COMPOSED_MISSILE;
}

const char *heroes2_action(size_t number)
{
    return number < COUNT_OF(actions) ? actions[number].name : NULL;
}

/* Sets the key's action and side. */
static const FrmField *find_list(const char *action, const char *direction, Key *key)
{
    while (key->action < COUNT_OF(actions) && strcmp(actions[key->action].name, action) != 0)
        key->action++;
    while (key->side < DIRECTION_COUNT && strcmp(heroes2_directions[key->side], direction) != 0)
        key->side++;
    if (key->action == COUNT_OF(actions) || key->side == DIRECTION_COUNT ||
        is_composed(&actions[key->action]))
        return NULL;
    return list_of(&actions[key->action], key->side);
}

const FrmField *list_named(const char *action, const char *direction)
{
    return find_list(action, direction, &(Key){0});
}

Answer heroes2_find_animation(Tree *tree, Name creature, const char *action,
                              const char *orientation, Node *folder, Error *error)
{
    Key key = {.subject = creature};
    if (!tree_creature(tree, &key, error))
        return error_answer(error);
    if (!find_list(action, orientation, &key))
        return ABSENT;
    *folder = sequence_folder(&list_sequence, key);
    return FOUND;
}

/* The standing frame or, with no FRM to name it, the first that shows something. */
static bool build_portrait(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence,
                           Error *error)
{
    (void)purpose;
    const Creature *creature = tree_creature(tree, key, error);
    if (!creature)
        return false;
    Actor actor = {.name.file = ((const Species *)creature->detail)->icn};
    SCOPED Sprite *sprite = tree_sprite_if_sound(tree, actor.name, error);
    if (!sprite)
        return !is_unreadable(error);
    actor.sprite = sprite;
    actor.species = species_of(tree, key, &actor.frm, error);
    if (!actor.species && is_unreadable(error))
        return false;
    uint32_t frame = UINT32_MAX;
    if (actor.species && length_of(&actor, &actions[STANDING], FORWARD))
        frame = (uint8_t)(int)frm_get(&actor.frm, list_of(&actions[STANDING], FORWARD), 0);
    for (uint32_t next = 0;
         next < sprite->frame_count &&
         (frame >= sprite->frame_count || rect_area(sprite->frames[frame].box) <= 1);
         next++)
        frame = next;
    add_frame(sequence, &actor, frame, 0, 0);
    return true;
}

const SequenceKind heroes2_portrait = {.build = build_portrait};

/* Listing */

static bool list_missiles(Tree *tree, const Actor *actor, Key key, Listing *listing, Error *error)
{
    SCOPED Sprite *sprite =
        tree_sprite_if_sound(tree, (SpriteName){.file = actor->species->missile}, error);
    if (!sprite)
        return !is_unreadable(error);
    const FrmField *angles = frm_field("projectile-dir-angle");
    for (key.side = 0; key.side < MIN(frm_used(&actor->frm, angles), sprite->frame_count);
         key.side++) {
        double angle = round(fmin(fmax(frm_get(&actor->frm, angles, key.side), -360), 360));
        Name name =
            angle == 0 ? "forward" : name_format("%s-%.0f", angle > 0 ? "up" : "down", fabs(angle));
        sequence_list(listing,
                      listing_find(listing, name) ? name_format("%s-%u", name, key.side) : name,
                      &composed_sequence, key);
    }
    return true;
}

static bool list_orientations(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    Actor actor;
    actor.species = species_of(tree, &node->key, &actor.frm, error);
    if (!actor.species)
        return false;
    Key key = node->key;
    const FrmAction *action = &actions[key.action];
    if (action->pace == COMPOSED_MISSILE)
        return list_missiles(tree, &actor, key, listing, error);
    SCOPED Sprite *sprite =
        tree_sprite_if_sound(tree, (SpriteName){.file = actor.species->icn}, error);
    if (!sprite)
        return !is_unreadable(error);
    for (key.side = 0; key.side < DIRECTION_COUNT; key.side++)
        if (length_of(&actor, action->pace == COMPOSED_WALK ? &actions[MAIN] : action, key.side))
            sequence_list(listing, heroes2_directions[key.side],
                          is_composed(action) ? &composed_sequence : &list_sequence, key);
    return list_animation_files(tree, node, listing, error);
}

static bool list_actions(Tree *tree, const Node *node, Listing *listing, Error *error)
{
    static const NodeKind action_folder = {NODE_FOLDER, list_orientations, .lookup = look_up_sheet};
    Node folder = {&action_folder, .key = node->key};
    for (; folder.key.action < COUNT_OF(actions); folder.key.action++) {
        SCOPED Listing *orientations = tree_list(tree, &folder, error);
        if (!orientations)
            return false;
        if (orientations->count)
            listing_add(listing, actions[folder.key.action].name, folder);
    }
    return true;
}

const NodeKind weapon_folder = {NODE_FOLDER, .list = list_actions};
