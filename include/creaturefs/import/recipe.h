/* What an import asks a game to make of one creature's folder. */
#pragma once

#include "creaturefs/import/item.h"
#include "creaturefs/tree/catalogue.h"

/* The pictures of one action from one side. They are decoded when they are asked for, so that
 * thousands of them need little memory. */
typedef struct Animation {
    Name action, orientation;
    const char *path; /* for messages */
    size_t count;     /* at least 1 */
    /* Set by the game for each one that it has dealt with. The import gives any other to its
     * sequence afterwards, as it does for a creature that was there before. */
    bool is_taken;
    /* For one that was filled in: the given one whose steps it shows, from `first` on. */
    const struct Animation *original;
    size_t first;
    bool is_mirrored;
    const struct Strip *strip;
    struct Workings *workings;
} Animation;

/* A hold on it, placed around the ground point, and flipped if `is_mirrored`. Errors name the file.
 * Do not alter the picture, since the next caller may be given the same one. */
const Picture *animation_picture(const Animation *animation, size_t step, Error *error);

/* An object. */
typedef struct {
    /* The folder's name and the keys of its creature.ini. What is not given is NULL or 0. */
    Name name;         /* from name_for_tree */
    Name id;           /* in lower case; the game judges its length and letters */
    Name scheme;       /* in lower case */
    const Name *slots; /* in upper case */
    size_t slot_count;
    /* Holds on entries of the catalogue, as it was before the game was called. */
    const Creature *like;
    const Creature *creature; /* NULL for a new one */
    const Item *folder;       /* for other files, such as palette.gpl; NULL for a clone */
    /* For a new creature, all of the weapon "default". For one that exists, those that it lacks,
     * and those that it shows read only unless they are byte for byte what it shows. */
    Animation *animations;
    size_t animation_count;
    struct Workings *workings;
} Recipe;

/* One that is given. Borrowed, or NULL. */
Animation *recipe_animation(const Recipe *recipe, const char *action, const char *orientation);
bool recipe_gives_action(const Recipe *recipe, const char *action);
/* Tells the user what was chosen for them. It is no warning, and is told only if the game's hook
 * succeeds and changes something. */
void recipe_note(const Recipe *recipe, const char *format, ...) PRINTF_LIKE(2);

/* Filling in */

/* One action that may stand in for another. */
typedef struct {
    const char *action, *from;
    bool last_step_only;
} StandIn;

typedef struct {
    /* Ends with a NULL action. An action's rows are tried in order, then the stand-ins of those
     * stand-ins. The rows of the action "*" come last, and after them any action will do. */
    const StandIn *stand_ins;
    /* Ends with NULL. Neighbours lie side by side. */
    const char *const *orientations;
    /* They go round from south, and each is the mirror image of the one as far the other way. */
    bool is_compass;
} FillRules;

/* The animation that is given for this place. Else one made from the nearest action that is given,
 * and from its nearest orientation or mirror image; that is listed for the user. NULL if the recipe
 * has no animation at all. Borrowed from the recipe. */
const Animation *recipe_fill(Recipe *recipe, const FillRules *rules, const char *action,
                             const char *orientation);
