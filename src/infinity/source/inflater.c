#include "inflater.h"

#define ZLIB_CONST
#include <inttypes.h>
#include <zlib.h>

/* A checkpoint takes some 40 KB. */
#define MOST_CHECKPOINTS 256
#define LEAST_SPACING ((uint64_t)256 * 1024)
#define CHUNK 32768

struct Inflater {
    const File *file;
    uint64_t start, size, spacing;
    z_stream checkpoints[MOST_CHECKPOINTS]; /* the state after index * spacing bytes */
    size_t checkpoint_count;
    z_stream now;
    bool running; /* `now` is usable */
    uint8_t input[CHUNK], output[CHUNK];
};

static void stop(Inflater *inflater)
{
    if (inflater->running)
        inflateEnd(&inflater->now);
    inflater->running = false;
}

static void destroy(void *object)
{
    Inflater *inflater = object;
    stop(inflater);
    for (size_t i = 0; i < inflater->checkpoint_count; i++)
        inflateEnd(&inflater->checkpoints[i]);
}

Inflater *inflater_new(const File *file, uint64_t start, uint64_t size)
{
    Inflater *inflater = NEW(Inflater);
    inflater->file = object_adopt(inflater, hold(file));
    inflater->start = start;
    inflater->size = size;
    inflater->spacing = MAX(LEAST_SPACING, size / MOST_CHECKPOINTS + 1);
    inflater->checkpoint_count = inflateInit(&inflater->checkpoints[0]) == Z_OK;
    object_on_destroy(inflater, destroy);
    return inflater;
}

/* Takes up the latest known state that is not past `offset`. */
static bool resume_before(Inflater *inflater, uint64_t offset, Error *error)
{
    if (inflater->checkpoint_count) {
        size_t nearest = (size_t)MIN(offset / inflater->spacing, inflater->checkpoint_count - 1);
        z_stream *checkpoint = &inflater->checkpoints[nearest];
        uint64_t here = inflater->now.total_out;
        if (inflater->running && here <= offset && here >= checkpoint->total_out)
            return true;
        stop(inflater);
        inflater->running = inflateCopy(&inflater->now, checkpoint) == Z_OK;
        inflater->now.avail_in = 0;
    }
    return inflater->running || FAIL(error, ENOMEM, "%s: out of memory", inflater->file->path);
}

static bool refill(Inflater *inflater, Error *error)
{
    z_stream *now = &inflater->now;
    uint64_t at = inflater->start + now->total_in;
    now->next_in = inflater->input;
    now->avail_in = (uInt)MIN(CHUNK, inflater->file->size - at);
    return file_read_into(inflater->file, at, inflater->input, now->avail_in, error);
}

/* Inflates `size` bytes, which fit, into `output`. */
static bool advance(Inflater *inflater, size_t size, Error *error)
{
    z_stream *now = &inflater->now;
    now->next_out = inflater->output;
    now->avail_out = (uInt)size;
    /* After the last byte it goes on to the checksum. */
    bool is_last = now->total_out + size == inflater->size;
    int result = Z_OK;
    while (result == Z_OK && (now->avail_out || is_last)) {
        if (!now->avail_in && !refill(inflater, error))
            return false;
        result = inflate(now, Z_NO_FLUSH);
    }
    if (!now->avail_out && (result == Z_STREAM_END || (result == Z_OK && !is_last)))
        return true;
    const char *cause = now->msg                 ? now->msg
                        : result == Z_STREAM_END ? "it holds less than stated"
                        : now->avail_in          ? "it holds more than stated"
                                                 : "it is cut short";
    return FAIL(error, EDAMAGED, "%s: offset %" PRIu64 ": the zlib stream: %s",
                inflater->file->path, inflater->start + now->total_in, cause);
}

bool inflater_read(Inflater *inflater, uint64_t offset, uint64_t size, Blob *out, Error *error)
{
    if (!resume_before(inflater, offset, error))
        return false;
    for (uint64_t here; (here = inflater->now.total_out) < offset + size;) {
        size_t count = inflater->checkpoint_count;
        if (count < MOST_CHECKPOINTS && here == count * inflater->spacing)
            inflater->checkpoint_count +=
                inflateCopy(&inflater->checkpoints[count], &inflater->now) == Z_OK;
        uint64_t goal = here < offset ? offset : offset + size;
        uint64_t to_checkpoint = inflater->spacing - here % inflater->spacing;
        size_t step = (size_t)MIN(MIN(goal - here, to_checkpoint), CHUNK);
        if (!advance(inflater, step, error)) {
            stop(inflater);
            return false;
        }
        if (here >= offset)
            blob_append(out, inflater->output, step);
    }
    return true;
}
