#include "bam_content.h"
#include "bam_layout.h"

#include "creaturefs/base/deflate.h"
#include "creaturefs/base/reader.h"

#include <pthread.h>

/* Each further part is inflated from the start, so a little more than was asked is made ready. */
#define READ_AHEAD 2048
/* Inflating a part is slower for each byte, so from this share on the whole is taken. */
#define LARGEST_SHARE 3

struct BamContent {
    Bytes stream, plain;
    uint8_t *target; /* `plain`, for a BAMC */
    size_t ready;
    Error *damage;
    pthread_mutex_t lock;
};

static bool open_stream(BamContent *content, Bytes stored, Error *error)
{
    Reader reader = reader_at(stored, strlen(BAMC_SIGNATURE));
    uint32_t size = reader_u32(&reader);
    content->stream = reader_bytes(&reader, reader_left(&reader));
    if (!reader_check(&reader, "the header", error) ||
        !inflate_check_claim(content->stream, size, error))
        return false;
    /* Taken now, so that the cache counts it. The system gives no memory until it is written. */
    content->target = object_resize(content, NULL, size);
    content->plain = (Bytes){content->target, size};
    content->damage = object_alloc(content, 1, sizeof *content->damage);
    return true;
}

BamContent *bam_content_open(const Blob *stored, Error *error)
{
    SCOPED BamContent *content = NEW(BamContent);
    content->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    content->plain = bytes_of(object_adopt(content, hold(stored)));
    if (bytes_begin_with(content->plain, BAMC_SIGNATURE) &&
        !open_stream(content, bytes_of(stored), error))
        return NULL;
    return hold(content);
}

Bytes bam_content_bytes(const BamContent *content)
{
    return content->plain;
}

static bool inflate_until(BamContent *content, size_t end)
{
    size_t size = content->plain.size;
    if (end + READ_AHEAD < size / LARGEST_SHARE) {
        content->ready = inflate_head(content->stream, content->target, end + READ_AHEAD);
        if (content->ready >= end)
            return true;
    }
    if (!inflate_whole(content->stream, content->target, size, content->damage))
        return false;
    content->ready = size;
    return true;
}

bool bam_content_prepare(BamContent *content, size_t end, Error *error)
{
    if (!content->target)
        return true;
    end = MIN(end, content->plain.size);
    pthread_mutex_lock(&content->lock);
    bool is_ready =
        !content->damage->code && (end <= content->ready || inflate_until(content, end));
    if (!is_ready)
        *error = *content->damage;
    pthread_mutex_unlock(&content->lock);
    return is_ready;
}
