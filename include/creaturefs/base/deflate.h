/* Whole zlib streams in memory. */
#pragma once

#include "creaturefs/base/blob.h"

/* Inflates a stream that must give exactly `size` bytes. The size is a file's claim: it is checked
 * against LIMIT_RESOURCE, and against what the stream could hold, before allocating. */
Blob *inflate_exactly(Bytes stream, uint64_t size, Error *error);
/* Inflates as much of a stream's start as fits into `target`, and returns how much that was. */
size_t inflate_head(Bytes stream, uint8_t *target, size_t size);
void deflate_append(Blob *out, Bytes plain, int level);
