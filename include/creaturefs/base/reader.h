/* The bounds-checked cursor through which every binary format is read. Numbers are little-endian.
 *
 * A read past the end gives 0 or NULL and marks the reader as failed for good, so a parser can read
 * a whole record and ask once. */
#pragma once

#include "creaturefs/base/blob.h"

#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
    size_t at; /* stays at the place of the failure */
    bool failed;
} Reader;

static inline Reader reader_at(Bytes bytes, size_t offset)
{
    return (Reader){bytes.data, bytes.size, offset, offset > bytes.size};
}

static inline size_t reader_left(const Reader *reader)
{
    return reader->failed ? 0 : reader->size - reader->at;
}

/* Whether `count` records of `size` bytes are left. Ask before allocating for a stated count. */
static inline bool reader_holds(Reader *reader, uint64_t count, size_t size)
{
    uint64_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > reader_left(reader))
        reader->failed = true;
    return !reader->failed;
}

static inline const uint8_t *reader_take(Reader *reader, size_t size)
{
    if (!reader_holds(reader, 1, size))
        return NULL;
    reader->at += size;
    return reader->data + reader->at - size;
}

/* Empty after a failure. */
static inline Bytes reader_bytes(Reader *reader, size_t size)
{
    const uint8_t *data = reader_take(reader, size);
    return reader->failed ? (Bytes){(const uint8_t *)"", 0} : (Bytes){data, size};
}

static inline uint64_t reader_number(Reader *reader, size_t size)
{
    const uint8_t *data = reader_take(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; data && i < size; i++)
        value |= (uint64_t)data[i] << (8 * i);
    return value;
}

static inline uint8_t reader_u8(Reader *reader)
{
    return (uint8_t)reader_number(reader, 1);
}

static inline uint16_t reader_u16(Reader *reader)
{
    return (uint16_t)reader_number(reader, 2);
}

static inline uint32_t reader_u32(Reader *reader)
{
    return (uint32_t)reader_number(reader, 4);
}

static inline int16_t reader_i16(Reader *reader)
{
    return (int16_t)reader_u16(reader);
}

static inline int32_t reader_i32(Reader *reader)
{
    return (int32_t)reader_u32(reader);
}

static inline float reader_f32(Reader *reader)
{
    uint32_t bits = reader_u32(reader);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* False, with the offset, if the reader has failed. `what` is such as "the frame table". */
static inline bool reader_check(const Reader *reader, const char *what, Error *error)
{
    return !reader->failed || FAIL(error, EDAMAGED, "offset %zu: %s runs past the end (%zu bytes)",
                                   reader->at, what, reader->size);
}
