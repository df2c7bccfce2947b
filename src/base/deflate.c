#include "creaturefs/base/deflate.h"

#include "creaturefs/base/limits.h"

#define ZLIB_CONST
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

/* Deflate cannot do better than this. */
#define BEST_RATIO 1032

/* Leaves the totals and the message in `state`. */
static int inflate_into(z_stream *state, Bytes stream, uint8_t *target, size_t size)
{
    *state = (z_stream){.next_in = stream.data,
                        .avail_in = (uInt)MIN(stream.size, UINT32_MAX),
                        .avail_out = (uInt)size};
    state->next_out = target;
    int result = inflateInit(state);
    if (result == Z_OK) {
        result = inflate(state, Z_FINISH);
        inflateEnd(state);
    }
    return result;
}

Blob *inflate_exactly(Bytes stream, uint64_t size, Error *error)
{
    if (size > LIMIT_RESOURCE)
        return FAIL_NULL(error, EFBIG,
                         "it would inflate to %" PRIu64 " bytes, over the limit of 256 MiB", size);
    if (size / BEST_RATIO > stream.size)
        return FAIL_NULL(error, EDAMAGED, "%zu compressed bytes cannot hold the stated %" PRIu64,
                         stream.size, size);
    SCOPED Blob *plain = blob_new();
    z_stream state;
    int result = inflate_into(&state, stream, blob_extend(plain, (size_t)size), (size_t)size);
    if (result == Z_STREAM_END && state.total_out == size)
        return hold(plain);
    const char *cause = result == Z_STREAM_END ? "it holds less than stated"
                        : state.msg            ? state.msg
                        : state.avail_in       ? "it holds more than stated"
                                               : "it is cut short";
    return FAIL_NULL(error, EDAMAGED, "offset %lu of the zlib stream for %" PRIu64 " bytes: %s",
                     state.total_in, size, cause);
}

size_t inflate_head(Bytes stream, uint8_t *target, size_t size)
{
    z_stream state;
    inflate_into(&state, stream, target, size);
    return state.total_out;
}

void deflate_append(Blob *out, Bytes plain, int level)
{
    size_t start = out->size;
    uLongf size = compressBound(plain.size);
    /* With this much room only a lack of memory can fail, and nothing half-made may be saved. */
    if (compress2(blob_extend(out, size), &size, plain.data, plain.size, level) != Z_OK)
        abort();
    out->size = start + size;
}
