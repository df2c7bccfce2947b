/* A picture as a user saved it, whichever kind of file it came in. */
#pragma once

#include "creaturefs/image/bitmap.h"

/* An object. Its box places it around the ground point. */
typedef struct {
    Rect box;
    Colour *colours;
    uint8_t *indices; /* NULL unless it is indexed */
    Colour table[PALETTE_INDEXED_MAX];
    size_t table_count;
} Picture;
