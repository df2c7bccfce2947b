/* The stages of an import that concern creatures. stages.c has their order. */
#pragma once

#include "run.h"

/* stage_creation.c. It ends its stage itself, and drops from the plan those that it cannot make. */
void stage_create_all(Run *run);

/* stage_files.c */
void stage_save_settings(Run *run, CreaturePlan *creature);
void stage_retry_settings(Run *run, CreaturePlan *creature);
void stage_save_other_files(Run *run, CreaturePlan *creature);

/* stage_animations.c */
void stage_enrol_lists(Run *run, CreaturePlan *creature);
void stage_save_lists(Run *run, CreaturePlan *creature);
void stage_extend(Run *run, CreaturePlan *creature);
void stage_save_left_over_lists(Run *run, CreaturePlan *creature);
void stage_check_orders(Run *run, CreaturePlan *creature);
void stage_warn_of_other_name(Run *run, CreaturePlan *creature);
