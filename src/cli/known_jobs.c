/* The jobs that a mount does for other commands. */
#include "cli.h"

const Job *const known_jobs[] = {&log_job, &travel_job, &remove_job, &import_job, &clone_job, NULL};
