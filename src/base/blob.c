#include "creaturefs/base/blob.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Bytes bytes_of_text(const char *text)
{
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

bool bytes_equal(Bytes a, Bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

bool bytes_begin_with(Bytes bytes, const char *text)
{
    Bytes start = bytes_of_text(text);
    return bytes.size >= start.size && bytes_equal((Bytes){bytes.data, start.size}, start);
}

Blob *blob_new(void)
{
    Blob *blob = NEW(Blob);
    blob->data = object_resize(blob, NULL, 0);
    return blob;
}

Blob *blob_copy(Bytes bytes)
{
    Blob *blob = blob_new();
    blob_append(blob, bytes.data, bytes.size);
    return blob;
}

void blob_reserve(Blob *blob, size_t extra)
{
    if (extra <= blob->capacity - blob->size)
        return;
    blob->capacity = MAX(blob->size + extra, blob->capacity + blob->capacity / 2);
    blob->data = object_resize(blob, blob->data, blob->capacity);
}

uint8_t *blob_extend(Blob *blob, size_t size)
{
    blob_reserve(blob, size);
    blob->size += size;
    return blob->data + blob->size - size;
}

void blob_resize(Blob *blob, size_t size)
{
    if (size > blob->size) {
        size_t extra = size - blob->size;
        memset(blob_extend(blob, extra), 0, extra);
    }
    blob->size = size;
}

void blob_append(Blob *blob, const void *data, size_t size)
{
    if (size)
        memcpy(blob_extend(blob, size), data, size);
}

void blob_append_text(Blob *blob, const char *text)
{
    blob_append(blob, text, strlen(text));
}

void blob_decimal(Blob *blob, long long value, size_t width)
{
    char digits[sizeof "-9223372036854775808"];
    size_t first = sizeof digits;
    unsigned long long rest = value < 0 ? -(unsigned long long)value : (unsigned long long)value;
    do
        digits[--first] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        digits[--first] = '-';
    size_t length = sizeof digits - first, padding = width - MIN(width, length);
    uint8_t *out = blob_extend(blob, padding + length);
    memset(out, ' ', padding);
    memcpy(out + padding, digits + first, length);
}

void blob_vprintf(Blob *blob, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char small[256];
    int length = vsnprintf(small, sizeof small, format, arguments);
    size_t size = length < 0 ? 0 : (size_t)length;
    blob_reserve(blob, size + 1);
    if (size < sizeof small)
        memcpy(blob->data + blob->size, small, size);
    else
        vsnprintf((char *)blob->data + blob->size, size + 1, format, again);
    blob->size += size;
    va_end(again);
}

void blob_printf(Blob *blob, const char *format, ...)
{
    BLOB_PRINT_REST(blob, format);
}

char *blob_text(Blob *blob)
{
    blob_reserve(blob, 1);
    blob->data[blob->size] = 0;
    return (char *)blob->data;
}

void put_u16(uint8_t *at, uint64_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
}

void put_u32(uint8_t *at, uint64_t value)
{
    put_u16(at, value);
    put_u16(at + 2, value >> 16);
}

void blob_u8(Blob *blob, uint64_t value)
{
    *blob_extend(blob, 1) = (uint8_t)value;
}

void blob_u16(Blob *blob, uint64_t value)
{
    put_u16(blob_extend(blob, 2), value);
}

void blob_u32(Blob *blob, uint64_t value)
{
    put_u32(blob_extend(blob, 4), value);
}

void blob_i16(Blob *blob, int value)
{
    blob_u16(blob, (uint16_t)value);
}

void blob_f32(Blob *blob, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    blob_u32(blob, bits);
}
