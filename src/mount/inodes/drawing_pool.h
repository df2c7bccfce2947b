/* The threads that draw slow pictures. They see nothing but the Drawing that they are given. */
#pragma once

#include "creaturefs/tree/drawing.h"

typedef struct DrawingPool DrawingPool;

/* An object. Between submitting and collecting it, only the pool touches it. */
typedef struct DrawingTask {
    const Drawing *drawing; /* adopted */
    void *errand;           /* the submitter's own, adopted */
    Blob *content;          /* the result, adopted; or NULL, and then `error` says why */
    Error error;
    struct DrawingTask *next;
} DrawingTask;

/* Threads are started only when there is work. Dropping the pool waits for them. */
DrawingPool *drawing_pool_new(Error *error);
/* Readable while a finished task waits to be collected. */
int drawing_pool_descriptor(const DrawingPool *pool);
/* How many tasks were submitted and not collected. */
size_t drawing_pool_load(const DrawingPool *pool);

/* Holds both. False if no thread can be started, so that the caller must draw it. */
bool drawing_pool_submit(DrawingPool *pool, const Drawing *drawing, void *errand);
/* A finished task, or NULL. */
DrawingTask *drawing_pool_collect(DrawingPool *pool);
/* Lets the running tasks finish, and fails the others. All can then be collected. */
void drawing_pool_stop(DrawingPool *pool);
