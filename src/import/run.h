/* An import while it is saved into its change, and how one unit is. */
#pragma once

#include "claims.h"
#include "plan.h"

#include "creaturefs/base/progress.h"

/* An object. */
typedef struct {
    Tree *original; /* the game before the import */
    Tree *settled;  /* with the stages that are over */
    Change *change;
    Report *report;
    Claims *claims;
    Progress *progress;
    ImportPlan *plan;
    Units *units; /* all that mean something to the game; it does not hold them */
} ImportRun;

/* Holds the progress. */
ImportRun *run_new(Tree *tree, Progress *progress);
/* Ends a stage: what was saved so far is what the next units are compared with. */
void run_settle(ImportRun *run);
/* Compares the unit with the original game, and counts it among the run's. */
void run_enrol(ImportRun *run, Unit *unit);

void run_refuse(ImportRun *run, Unit *unit, const char *cause);

/* For a save that goes by the settled game, and claims nothing. */
Attempt run_attempt(ImportRun *run);

typedef enum {
    SAVE_PART,
    SAVE_WHOLE,         /* it replaces its resource, so another file of this stage may not */
    SAVE_WHOLE_IF_SOUND /* the same, but after a fault it is left for a later stage */
} SaveMode;

/* Saves the unit, unless it is done or has nothing to say. */
void run_save(ImportRun *run, Unit *unit, SaveMode mode);
/* The same for the lists of one creature, together. */
void run_save_lists(ImportRun *run, const Units *lists);
