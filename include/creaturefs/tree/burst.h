/* Saves that arrive one at a time, as a mount gets them, each of which is on disk when it returns.
 *
 * Until they pause they are a burst, in which an unedited copy never takes an edit back. */
#pragma once

#include "creaturefs/base/clock.h"
#include "creaturefs/tree/change.h"

/* How long a pause ends a burst. */
#define BURST_PAUSE (2 * SECOND)

/* Saves and stores one file, and sets the request's outcome. `process` tells who wrote it, or is 0.
 * The caller calls tree_end_burst once saves of any kind have paused. */
bool tree_save(Tree *tree, SaveRequest *request, int process, Error *error);
/* FOUND for a file that was there before the burst. It can still be saved, though an earlier save
 * may have shortened its animation. */
Answer tree_find_before_burst(Tree *tree, const char *path, Node *found, Error *error);
/* Only judges the content. A save of the same content straight afterwards uses the result. */
bool tree_rehearse(Tree *tree, SaveRequest *request, int process, Error *error);
/* Shows the batch's pictures, repacks them, and logs what the burst made go wrong in the game. */
bool tree_end_burst(Tree *tree, Error *error);
