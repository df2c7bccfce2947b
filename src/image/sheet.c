#include "creaturefs/image/sheet.h"

#include "creaturefs/image/match.h"

#include <string.h>

static bool is_opaque(const Picture *picture)
{
    for (size_t at = 0, area = rect_area(picture->box); at < area; at++)
        if (picture->colours[at].a != 255)
            return false;
    return true;
}

bool sheet_split(const Picture *picture, size_t rows, Sheet *sheet, Error *error)
{
    size_t width = (size_t)picture->box.width, height = (size_t)picture->box.height;
    size_t side = height / rows;
    if (!side || height % rows)
        return FAIL(error, EINVAL,
                    "it is %zu pixels high, which does not divide into its %zu rows of cells",
                    height, rows);
    if (width % side)
        return FAIL(error, EINVAL,
                    "its cells are %zu pixels square, and a width of %zu is no whole number of "
                    "them; %zu would be",
                    side, width, (width / side + 1) * side);
    *sheet = (Sheet){picture, (int)side, rows, width / side, is_opaque(picture)};
    return true;
}

/* Where a line of a cell begins among the sheet's pixels. */
static size_t line_start(const Sheet *sheet, size_t row, size_t column, size_t line)
{
    size_t side = (size_t)sheet->side;
    return ((row * side + line) * sheet->columns + column) * side;
}

static bool shows_anything(const Sheet *sheet, size_t row, size_t column)
{
    const Colour *colours = sheet->picture->colours;
    for (size_t line = 0; line < (size_t)sheet->side; line++) {
        const Colour *colour = &colours[line_start(sheet, row, column, line)];
        for (const Colour *end = colour + sheet->side; colour < end; colour++)
            if (sheet->is_flattened ? !same_rgb(*colour, colours[0])
                                    : colour->a >= FAINTEST_VISIBLE)
                return true;
    }
    return false;
}

size_t sheet_row_length(const Sheet *sheet, size_t row)
{
    size_t length = sheet->columns;
    while (length && !shows_anything(sheet, row, length - 1))
        length--;
    return length;
}

Picture *sheet_cell(const Sheet *sheet, size_t row, size_t column, Error *error)
{
    const Picture *whole = sheet->picture;
    size_t side = (size_t)sheet->side;
    Picture *cell = picture_new((uint32_t)side, (uint32_t)side, whole->indices != NULL, error);
    if (!cell)
        return NULL;
    memcpy(cell->table, whole->table, sizeof cell->table);
    cell->table_count = whole->table_count;
    for (size_t line = 0; line < side; line++) {
        size_t from = line_start(sheet, row, column, line);
        memcpy(&cell->colours[line * side], &whole->colours[from], side * sizeof(Colour));
        if (whole->indices)
            memcpy(&cell->indices[line * side], &whole->indices[from], side);
    }
    return cell;
}
