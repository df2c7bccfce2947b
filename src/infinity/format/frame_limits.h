/* The limits that both versions of BAM put on their frames. */
#pragma once

#include "creaturefs/base/limits.h"
#include "creaturefs/image/bitmap.h"

/* A frame of at most one pixel means "nothing here", and may lie anywhere. */
static inline bool is_filler_box(Rect box)
{
    return rect_area(box) <= 1;
}

/* Frames can share their data, so a small file could otherwise ask for hours of decoding. */
static inline bool check_total_pixels(uint64_t pixels, size_t file_size, Error *error)
{
    const uint64_t most_per_byte = 128;
    return pixels <= LIMIT_RESOURCE + most_per_byte * file_size ||
           FAIL(error, EFBIG, "the frames so far claim %llu pixels, too many for %zu bytes",
                (unsigned long long)pixels, file_size);
}
