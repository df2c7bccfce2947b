/* Whole zlib streams in memory. */
#pragma once

#include "creaturefs/base/blob.h"

/* Inflates a stream that must give exactly `size` bytes. The size is a file's claim: it is checked
 * against LIMIT_RESOURCE, and against what the stream could hold, before allocating. */
Blob *inflate_exactly(Bytes stream, uint64_t size, Error *error);
/* Its two halves, for a caller that has memory of its own. */
bool inflate_check_claim(Bytes stream, uint64_t size, Error *error);
bool inflate_whole(Bytes stream, uint8_t *target, size_t size, Error *error);
/* Inflates as much of a stream's start as fits into `target`, and returns how much that was. */
size_t inflate_head(Bytes stream, uint8_t *target, size_t size);
/* Gives zlib's own bytes, so that an undo can put an archive back exactly. */
void deflate_append(Blob *out, Bytes plain, int level);
/* About as small as zlib's default level gives, in about half the time. */
void deflate_append_quickly(Blob *out, Bytes plain);
