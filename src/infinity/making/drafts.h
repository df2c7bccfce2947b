/* A BAM that is being given cycles. */
#pragma once

#include "orders.h"

#include "creaturefs/tree/save.h"

typedef struct Draft Draft;

/* Starts from a copy of `start`, which may have no frames. */
Draft *draft_new(Name file, const Bam *start, Colouring colouring);
/* Stores the order's steps, in the draft's colours. */
bool draft_add(Draft *draft, const Order *order, Save *save, Error *error);
/* The file's bytes, with filler in the cycles that it was not given. */
Blob *draft_finish(Draft *draft, Error *error);
