/* A BAM that is being given cycles. */
#pragma once

#include "orders.h"

#include "creaturefs/tree/save.h"

typedef struct FileSketch FileSketch;

/* Starts from a copy of `start`, which may have no frames. */
FileSketch *sketch_new(Name file, const Bam *start, Colouring colouring);
/* Stores the order's steps, in the sketch's colours. */
bool sketch_add(FileSketch *sketch, const Order *order, Save *save, Error *error);
/* The file's bytes, with filler in the cycles that it was not given. */
Blob *sketch_finish(FileSketch *sketch, Error *error);
