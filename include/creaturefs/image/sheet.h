/* Sprite sheets: rows of square cells, each with the ground point in its middle. */
#pragma once

#include "creaturefs/image/picture.h"

/* It borrows the picture. */
typedef struct {
    const Picture *picture;
    int side;
    size_t rows, columns;
    /* It has no transparent pixel, so the colour of its corner stands for "nothing". */
    bool is_flattened;
} Sheet;

/* A cell's side is the height divided by the rows. */
bool sheet_split(const Picture *picture, size_t rows, Sheet *sheet, Error *error);
/* How many cells a row has, up to the last that shows anything. */
size_t sheet_row_length(const Sheet *sheet, size_t row);
Picture *sheet_cell(const Sheet *sheet, size_t row, size_t column, Error *error);
