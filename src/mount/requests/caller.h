/* What /proc says about the program behind a request. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

pid_t caller_thread_group(pid_t thread);
bool caller_was_killed(pid_t thread);
