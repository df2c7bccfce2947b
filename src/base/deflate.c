#include "creaturefs/base/deflate.h"

#include "creaturefs/base/limits.h"

#define ZLIB_CONST
#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <zlib.h>

/* Deflate cannot do better than this. */
#define BEST_RATIO 1032
#define USUAL_LEVEL 6
#define TOLERATED_PERCENT 2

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

static const char *cause_of(const z_stream *state, int result)
{
    if (result == Z_STREAM_END)
        return "it holds less than stated";
    if (state->msg)
        return state->msg;
    return state->avail_in ? "it holds more than stated" : "it is cut short";
}

bool inflate_check_claim(Bytes stream, uint64_t size, Error *error)
{
    if (size > LIMIT_RESOURCE)
        return FAIL(error, EFBIG,
                    "it would inflate to %" PRIu64 " bytes, over the limit of 256 MiB", size);
    return size / BEST_RATIO <= stream.size ||
           FAIL(error, EDAMAGED, "%zu compressed bytes cannot hold the stated %" PRIu64,
                stream.size, size);
}

static bool inflate_quickly(Bytes stream, uint8_t *target, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool is_done = inflater && libdeflate_zlib_decompress(inflater, stream.data, stream.size,
                                                          target, size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return is_done;
}

/* libdeflate is twice as fast, but only zlib says what is wrong with a stream, and where. */
bool inflate_whole(Bytes stream, uint8_t *target, size_t size, Error *error)
{
    if (inflate_quickly(stream, target, size))
        return true;
    z_stream state;
    int result = inflate_into(&state, stream, target, size);
    if (result == Z_STREAM_END && state.total_out == size)
        return true;
    return FAIL(error, EDAMAGED, "offset %lu of the zlib stream for %zu bytes: %s", state.total_in,
                size, cause_of(&state, result));
}

Blob *inflate_exactly(Bytes stream, uint64_t size, Error *error)
{
    if (!inflate_check_claim(stream, size, error))
        return NULL;
    SCOPED Blob *plain = blob_new();
    uint8_t *target = blob_extend(plain, (size_t)size);
    return inflate_whole(stream, target, (size_t)size, error) ? hold(plain) : NULL;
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

static void append_with_libdeflate(Blob *out, Bytes plain, int level)
{
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(level);
    if (!deflater)
        abort();
    size_t start = out->size, room = libdeflate_zlib_compress_bound(deflater, plain.size);
    uint8_t *target = blob_extend(out, room);
    out->size = start + libdeflate_zlib_compress(deflater, plain.data, plain.size, target, room);
    libdeflate_free_compressor(deflater);
}

/* A level of libdeflate, and how much input it needs to be worth trying on samples. */
typedef struct {
    int level;
    size_t least_input, sample_size, sample_count;
} QuickLevel;

/* The fastest level misses matches that lie far back, so its samples span a whole window. */
static const QuickLevel quick_levels[] = {{1, MEBIBYTE, 40960, 3}, {USUAL_LEVEL, 32768, 16384, 1}};

/* libdeflate mostly matches zlib's size, but is up to a third worse on little or very repetitive
 * input, and on short runs of few colours. So both are tried on evenly spread samples. */
static bool suits(const QuickLevel *way, Bytes plain)
{
    if (plain.size < way->least_input)
        return false;
    SCOPED Blob *quick = blob_new(), *usual = blob_new();
    for (size_t i = 0; i < way->sample_count; i++) {
        size_t start = (plain.size - way->sample_size) / (2 * way->sample_count) * (2 * i + 1);
        Bytes sample = {plain.data + start, way->sample_size};
        append_with_libdeflate(quick, sample, way->level);
        deflate_append(usual, sample, USUAL_LEVEL);
    }
    return quick->size * 100 <= usual->size * (100 + TOLERATED_PERCENT);
}

void deflate_append_quickly(Blob *out, Bytes plain)
{
    for (const QuickLevel *way = quick_levels; way < quick_levels + COUNT_OF(quick_levels); way++) {
        if (suits(way, plain)) {
            append_with_libdeflate(out, plain, way->level);
            return;
        }
    }
    deflate_append(out, plain, USUAL_LEVEL);
}
