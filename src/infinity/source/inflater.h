/* Random access to one long zlib stream in a file. It notes checkpoints as it goes, so a read
 * starts near its place rather than at the beginning. */
#pragma once

#include "creaturefs/base/file.h"

typedef struct Inflater Inflater;

/* The stream begins at `start` and should give `size` bytes. */
Inflater *inflater_new(const File *file, uint64_t start, uint64_t size);
/* Appends a range, which lies within that size, to `out`. Errors name the file. */
bool inflater_read(Inflater *inflater, uint64_t offset, uint64_t size, Blob *out, Error *error);
