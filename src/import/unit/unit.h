/* A unit is what an import saves in one go: a file, or a row of pictures. */
#pragma once

#include "import/input/report.h"
#include "import/input/strip.h"

#include "creaturefs/import/maker.h"
#include "creaturefs/tree/change.h"
#include "creaturefs/tree/picture_lists.h"

typedef struct UnitKind UnitKind;

/* An object. */
typedef struct Unit {
    const UnitKind *kind;
    const Item *item;
    const char
        *path; /* in the tree: from its creature's folder if it has one, else from the root */
    const Description *owner; /* its creature, whose `id` is known; or NULL */
    const Strip *strip;
    Name action, orientation;   /* of an animation of the body */
    const SourceFormat *format; /* of what is in a game's own form */

    /* How it stands to the game as that was before the import. */
    bool is_served;   /* as a whole it is what the game showed */
    bool *was_served; /* for each of its files: it has the very bytes */
    uint64_t stamp;   /* of what the game showed when the unit was last known to agree with it */

    /* What has become of it. */
    bool is_done, changed;
    StepOutcome *outcomes; /* for each picture of a list */
    bool sets_order;       /* it has said which frames its animation plays */
    uint64_t order;        /* a hash of those, once its stage is over */
} Unit;

/* An object. */
typedef struct {
    Unit **units;
    size_t count;
} Units;

/* One save of a unit, into the import's change or into one that only tries it out. */
typedef struct {
    Change *change;
    bool is_against_original; /* so that `was_served` holds for change->shown */
    Report *report;
    /* The outcome. */
    bool changed;
    size_t difference;
} Attempt;

/* The way in which stale files are replaced. */
typedef struct {
    Tree *tree;   /* the game after the import */
    size_t count; /* of the files that were written or removed */
    size_t kept;  /* how many of those were the user's own */
    Report *report;
} Refresh;

/* Of the files that are kept, this many are named. A copied export has hundreds. */
#define MOST_NAMED_AS_KEPT 10

struct UnitKind {
    /* FOUND if the tree shows just this. Fills `served`, unless that is NULL. */
    Answer (*compare)(const Unit *unit, Tree *tree, bool *served, Error *error);
    /* Changes whenever what the tree shows there may have; 0 if it shows nothing. */
    bool (*stamp)(const Unit *unit, Tree *tree, uint64_t *stamp, Error *error);
    /* Its faults go to the attempt's report. */
    void (*save)(Unit *unit, Attempt *attempt);
    /* Brings its files up to date, where they are not. */
    bool (*refresh)(Unit *unit, Refresh *refresh, Error *error);
    /* Its save compares with change->shown, and not with the working copies. */
    bool is_picture;
};

/* Adds one to the list, which holds it and `strip`. Borrowed. */
Unit *units_add(Units *units, Unit unit);
/* Adds one that another list holds. */
void units_include(Units *units, Unit *unit);

/* The unit's path from the root of this tree; NULL, with an error, if that lacks its creature. */
char *unit_path(const Unit *unit, Tree *tree, Error *error);
Answer unit_find(const Unit *unit, Tree *tree, Node *node, Error *error);
/* Sets `is_served`, `was_served` and `stamp`. */
bool unit_meet_original(Unit *unit, Tree *original, Error *error);

/* Adds the outcome of a save to the attempt. A fault, in `error` unless that is NULL, gets the path
 * that the user knows in place of the request's. */
void attempt_note(Attempt *attempt, const SaveRequest *request, const char *path,
                  const Error *error);
/* Does a save that is no one file of the tree. */
void attempt_edit(Attempt *attempt, const char *path, Bytes content, ChangeEdit edit,
                  void *context);

typedef struct {
    bool is_sound, changed;
    size_t difference;
} Trial;

/* What saving the unit into this state of the game would do. */
Trial unit_try(Unit *unit, Tree *tree, bool is_original);

static inline bool says_nothing(Trial trial)
{
    return trial.is_sound && !trial.changed;
}

/* Keeps a file in the history, before it is replaced. */
bool refresh_keep(Refresh *refresh, const Item *file, Error *error);
/* Gives a path of the unit's scan new content, or removes it for NULL. */
bool refresh_write(Refresh *refresh, const Unit *unit, const char *path, const Blob *content,
                   Error *error);
