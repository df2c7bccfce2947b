/* What the steps of making one creature share. */
#pragma once

#include "heroes2/creature/creatures.h"

#include "creaturefs/import/recipe.h"

typedef struct {
    Tree *tree; /* of the working copies */
    Recipe *recipe;
    Save *save;
    const SpeciesTable *table; /* as it was before */
    Species species;
    const Species *like;  /* or NULL */
    bool is_from_nothing; /* all that the game needs must come from the recipe */
    bool has_new_frames;
} H2Workshop;

/* new_names.c */

/* Judges the id, and gives the creature its number and the names of its files. `is_known` is set if
 * the game's table has a row for it already, which then stands. */
bool name_species(H2Workshop *shop, bool *is_known, Error *error);
bool check_new_id(const char *id, Error *error);
/* A name for a missile of its own. */
Name name_missile(const H2Workshop *shop, Error *error);

/* animations.c */

/* recipe_fill, with this game's stand-ins. */
const Animation *fill_in(Recipe *recipe, const char *action, const char *orientation);
/* Stores the recipe's animations, and fills in what the game needs besides. */
bool give_animations(H2Workshop *shop, Error *error);

/* first_frames.c */

/* Stores the first frames, and an FRM that plays them. `frm` is the folder's, or all zeros. */
bool start_body(H2Workshop *shop, Frm *frm, Error *error);

/* timings.c */

/* A hold on the frame that it stands in. */
Bitmap *standing_pose(const H2Workshop *shop, Error *error);
/* Gives usable values to the FRM's fields that the recipe's animations need, and that are 0. */
bool set_timings(H2Workshop *shop, Error *error);

/* missile.c */

/* Whether an orientation is "forward", or one such as "up-27" and "down-90". */
bool missile_angle(const char *orientation, double *angle);
/* Makes the species' missile, and the FRM's angles, from the recipe's. */
bool make_missile(H2Workshop *shop, Error *error);

/* icons.c */

bool make_portrait_and_icons(H2Workshop *shop, Error *error);

/* element.c. These do nothing where there is no creatures.xml. */

bool add_element(H2Workshop *shop, Error *error);
/* Brings an element up to date with how the species shoots. */
bool arm_element(H2Workshop *shop, const Species *was, Error *error);
