/* A line on a terminal that says how far work has come. */
#pragma once

#include <stddef.h>

/* An object. Dropping it clears the line. */
typedef struct Progress Progress;

/* With a `terminal` of -1 nothing is ever shown. */
Progress *progress_new(int terminal);
/* Cheap enough to call for every item. With a `total` of 0 there is no count. */
void progress_show(Progress *progress, const char *doing, size_t done, size_t total);
/* Makes room for other output. */
void progress_clear(Progress *progress);
