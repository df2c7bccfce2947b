/* Bytes in memory: a borrowed view, and a growing buffer that is immutable once it is shared. */
#pragma once

#include "creaturefs/base/error.h"
#include "creaturefs/base/object.h"

#include <stdarg.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* An object. `data` is never NULL, and moves when the blob grows. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Blob;

static inline Bytes bytes_of(const Blob *blob)
{
    return (Bytes){blob->data, blob->size};
}

Bytes bytes_of_text(const char *text);
bool bytes_equal(Bytes a, Bytes b);
bool bytes_begin_with(Bytes bytes, const char *text);

Blob *blob_new(void);
Blob *blob_copy(Bytes bytes);
/* Makes room ahead of time. */
void blob_reserve(Blob *blob, size_t extra);
/* Adds `size` bytes that the caller must fill, and returns where they start. */
uint8_t *blob_extend(Blob *blob, size_t size);
/* Cuts, or pads with zeros. */
void blob_resize(Blob *blob, size_t size);
void blob_append(Blob *blob, const void *data, size_t size);
void blob_append_text(Blob *blob, const char *text);
/* Like "%*lld" and much faster, for the files that are printed only to learn their size. */
void blob_decimal(Blob *blob, long long value, size_t width);
void blob_printf(Blob *blob, const char *format, ...) PRINTF_LIKE(2);
void blob_vprintf(Blob *blob, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Inside a function that ends in `format, ...`: prints those arguments. */
#define BLOB_PRINT_REST(blob, format)                                                              \
    do {                                                                                           \
        va_list rest;                                                                              \
        va_start(rest, format);                                                                    \
        blob_vprintf(blob, format, rest);                                                          \
        va_end(rest);                                                                              \
    } while (0)
/* The content with a NUL after it; borrowed until the blob next grows. */
char *blob_text(Blob *blob);

/* Little-endian numbers. Each keeps the low bits of its value. */
void blob_u8(Blob *blob, uint64_t value);
void blob_u16(Blob *blob, uint64_t value);
void blob_u32(Blob *blob, uint64_t value);
void blob_i16(Blob *blob, int value);
void blob_f32(Blob *blob, float value);
void put_u16(uint8_t *at, uint64_t value);
void put_u32(uint8_t *at, uint64_t value);
