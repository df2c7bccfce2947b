/* What /proc says about the program behind a request. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Stands for every process outside the container that the daemon runs in. */
#define UNSEEN_CALLER (-1)

pid_t caller_thread_group(pid_t thread);
bool caller_was_killed(pid_t thread);
/* Whether it gives processes the same numbers as we do. */
bool caller_shares_process_numbers(pid_t thread);
