/* A picture as a user saved it, whichever kind of file it came in. */
#pragma once

#include "creaturefs/image/bitmap.h"

/* An object. Its box places it around the ground point, and may be moved. */
typedef struct {
    Rect box;
    Colour *colours;  /* row by row from the top, also where it is indexed */
    uint8_t *indices; /* NULL unless it is indexed */
    Colour table[PALETTE_INDEXED_MAX];
    size_t table_count;
} Picture;

bool picture_check_size(uint64_t width, uint64_t height, Error *error);
/* Transparent, with the ground point in its middle. It makes that check. */
Picture *picture_new(uint32_t width, uint32_t height, bool is_indexed, Error *error);
/* The smallest box around all that is visible or has an index other than 0. */
Rect picture_bounds(const Picture *picture);
/* Whether they show the same around the ground point, whatever their sizes. */
bool pictures_look_alike(const Picture *a, const Picture *b);

/* Counted from the top left corner. */
static inline Colour picture_at(const Picture *picture, int column, int row)
{
    return picture->colours[(size_t)row * (size_t)picture->box.width + (size_t)column];
}
