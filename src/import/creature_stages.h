/* The stages of an import that concern creatures. stages.c has their order. */
#pragma once

#include "run.h"

/* stage_creation.c. It ends its stage itself, and drops from the plan those that it cannot make. */
void stage_create_all(ImportRun *run);

/* stage_files.c */
void stage_save_settings(ImportRun *run, CreaturePlan *creature);
void stage_retry_settings(ImportRun *run, CreaturePlan *creature);
void stage_save_other_files(ImportRun *run, CreaturePlan *creature);

/* stage_animations.c */
void stage_enrol_lists(ImportRun *run, CreaturePlan *creature);
void stage_save_lists(ImportRun *run, CreaturePlan *creature);
void stage_extend(ImportRun *run, CreaturePlan *creature);
void stage_save_left_over_lists(ImportRun *run, CreaturePlan *creature);
void stage_check_orders(ImportRun *run, CreaturePlan *creature);
void stage_warn_of_other_name(ImportRun *run, CreaturePlan *creature);
