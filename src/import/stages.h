/* The order in which an import's units are saved. */
#pragma once

#include "run.h"

/* Saves all that the scan has into the run's change. Faults are in the run's report. */
void stages_run(ImportRun *run, const Item *top);
