/* BMP, as far as the games keep colours in it: tables of ramps, and replacement palettes. */
#pragma once

#include "creaturefs/image/palette.h"

/* An object. */
typedef struct {
    int width, height;
    Colour table[PALETTE_INDEXED_MAX];
    size_t table_count;
    /* For bmp_pixel. */
    const uint8_t *rows; /* NULL unless they are uncompressed and of 8, 24 or 32 bits */
    size_t stride, pixel_size;
    bool top_first;
} Bmp;

Bmp *bmp_read(const Blob *content, Error *error);
/* Needs `rows`. Row 0 is the top. */
Colour bmp_pixel(const Bmp *bmp, int column, int row);
