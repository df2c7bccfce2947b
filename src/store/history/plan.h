/* Which steps of the histories an undo or a redo takes, and where they lead each resource. */
#pragma once

#include "repack.h"

#include "creaturefs/store/changes.h"

/* A step as it is taken: backwards in an undo. */
typedef struct {
    History *history;
    ResourceStep *step;
    const Digest *from, *to;
    size_t order; /* among all moves of the plan */
    bool is_taken;
} HistoryMove;

/* All the moves of one resource, in their order. */
typedef struct {
    ResourcePlace place;
    HistoryMove *moves;
    size_t count;
    /* What goal_follow finds. They are NULL if the resource is there already. */
    const HistoryMove *first, *last;
    const HistoryMove *removal; /* the earliest that an undo takes back */
    /* For the caller. */
    const Blob *content;
    bool is_refused, needs_writing;
} Goal;

typedef struct {
    History *history;
    LoggedChange *change;
} PlannedChange;

/* An object. */
typedef struct {
    Goal **goals;
    size_t count;
    PlannedChange *changes;
    size_t change_count;
    long long last_undo; /* the time of the latest undo that can be redone; 0 if there is none */
    Map *by_place;
    size_t move_count;
} UndoPlan;

/* It has no changes if there is nothing to take. Of the repack's histories, an undo of one change
 * looks only at the first. */
UndoPlan *plan_new(const Repack *repack, const char *anchor, Journey journey, Error *error);
/* Takes the moves that lead from what the place holds now to the goal. Those that another program
 * has made needless are not taken. False if another program's change is in the way. */
bool goal_follow(Goal *goal, const Digest *now);
