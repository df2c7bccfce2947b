/* sheet.png: a reel with a row for each animation. */
#include "files.h"
#include "looks.h"
#include "reel.h"

#include "creaturefs/base/log.h"
#include "creaturefs/image/picture_file.h"
#include "creaturefs/image/png.h"
#include "creaturefs/image/sheet.h"
#include "creaturefs/tree/picture_lists.h"

/* Room to draw in, around the largest frame. */
#define MARGIN 8

/* Serving */

typedef struct {
    int side;
    Rect canvas, drawn; /* from the top left corner; the second lacks the outer margin */
    const Palette *palette;
} Grid;

static bool lay_out(const Node *node, const Reel *reel, Grid *grid, Error *error)
{
    size_t columns = 0;
    for (size_t i = 0; i < reel->count; i++)
        columns = MAX(columns, reel->animations[i].sequence->step_count);
    int side = MAX(reel->canvas.width, reel->canvas.height) + 2 * MARGIN;
    uint64_t width = columns * (size_t)side, height = reel->count * (size_t)side;
    if (!picture_check_size(width, height, error))
        return FAIL_IN(error, "%s: its sheet cannot be made; use animation.aseprite",
                       node->key.subject);
    *grid = (Grid){side,
                   {0, 0, (int)width, (int)height},
                   {MARGIN, MARGIN, (int)width - 2 * MARGIN, (int)height - 2 * MARGIN},
                   reel->is_indexed ? reel->palette : NULL};
    return true;
}

Answer find_sheet(Tree *tree, const Node *action, const Listing *sides, Node *found, Error *error)
{
    *found = (Node){&sheet_file, action->key, .index = REEL_OF_ACTION};
    SCOPED Reel *reel = reel_of_sides(tree, sides, error);
    if (!reel)
        return UNREADABLE;
    if (!reel->count)
        return ABSENT;
    Grid grid;
    if (lay_out(found, reel, &grid, error))
        return FOUND;
    log_once(LOG_NOTICE, "%s", error->text);
    return ABSENT;
}

static bool stat_sheet(Tree *tree, const Node *node, Facts *facts, Error *error)
{
    SCOPED Reel *reel = reel_of(tree, node, error);
    Grid grid;
    if (!reel || !lay_out(node, reel, &grid, error))
        return false;
    *facts = (Facts){png_size(grid.canvas, grid.drawn, grid.palette), reel->stamp, true};
    return true;
}

static bool draw_row(Tree *tree, Bitmap *sheet, int side, int row, const Sequence *sequence,
                     Error *error)
{
    for (size_t column = 0; column < sequence->step_count; column++) {
        SCOPED Bitmap *cell =
            step_draw(tree, sequence, &sequence->steps[column], FOR_FRAMES, error);
        if (!cell)
            return false;
        cell->box.x += (int)column * side + side / 2;
        cell->box.y += row * side + side / 2;
        bitmap_draw(sheet, cell, cell->palette);
    }
    return true;
}

static Blob *read_sheet(Tree *tree, const Node *node, Error *error)
{
    SCOPED Reel *reel = reel_of(tree, node, error);
    Grid grid;
    if (!reel || !lay_out(node, reel, &grid, error))
        return NULL;
    SCOPED Bitmap *sheet = bitmap_new(grid.drawn, grid.palette);
    for (size_t row = 0; row < reel->count; row++)
        if (!draw_row(tree, sheet, grid.side, (int)row, reel->animations[row].sequence, error))
            return NULL;
    return png_write(grid.canvas, sheet);
}

/* Saving */

typedef struct {
    const Sheet *sheet;
    size_t number;
} Row;

static Picture *picture_of_row(void *context, size_t step, Error *error)
{
    const Row *row = context;
    return sheet_cell(row->sheet, row->number, step, error);
}

/* A row ends with its last cell that is drawn in, or whose step was blank all along. */
static bool count_steps(Tree *tree, Row row, const ReelAnimation *animation, size_t *count,
                        Error *error)
{
    const Sequence *sequence = animation->sequence;
    size_t drawn = sheet_row_length(row.sheet, row.number);
    bool had_art = false;
    *count = drawn;
    for (size_t step = drawn; step < sequence->step_count; step++) {
        SCOPED Bitmap *was = step_draw(tree, sequence, &sequence->steps[step], FOR_FRAMES, error);
        if (!was)
            return false;
        bool was_blank = bitmap_look(was) == LOOK_OF_NOTHING;
        had_art |= !was_blank;
        if (was_blank && step < row.sheet->columns)
            *count = step + 1;
    }
    if (!drawn && had_art)
        return FAIL(error, EINVAL, "row %zu is wholly erased, and %s needs at least one step",
                    row.number + 1, animation->name);
    if (row.sheet->is_flattened && *count != sequence->step_count)
        return FAIL(error, EINVAL,
                    "it has no transparent pixel, so row %zu cannot change its length; export it "
                    "with its transparency",
                    row.number + 1);
    return true;
}

static bool save_sheet(Tree *tree, const Node *node, Save *save, Error *error)
{
    SCOPED Reel *reel = reel_of(tree, node, error);
    if (!reel)
        return false;
    SCOPED Picture *picture = picture_read(save->content, error);
    Sheet sheet;
    if (!picture || !sheet_split(picture, reel->count, &sheet, error))
        return false;
    SCOPED Row *rows = object_new(reel->count * sizeof *rows);
    PictureLists lists = {object_alloc(rows, reel->count, sizeof(PictureList)),
                          .count = reel->count};
    Rect cell = {-(sheet.side / 2), -(sheet.side / 2), sheet.side, sheet.side};
    for (size_t i = 0; i < reel->count; i++) {
        const ReelAnimation *animation = &reel->animations[i];
        rows[i] = (Row){&sheet, i};
        lists.lists[i] =
            (PictureList){animation->folder, animation->name, .picture = picture_of_row,
                          .context = &rows[i], .served = cell};
        if (!count_steps(tree, rows[i], animation, &lists.lists[i].count, error))
            return false;
    }
    return save_picture_lists(tree, &lists, save, error);
}

const NodeKind sheet_file = {.stat = stat_sheet,
                             .read = read_sheet,
                             .exporting = EXPORTED_BY_NAME,
                             .save = save_sheet,
                             .prove = png_prove,
                             .style = SAVED_AS_PICTURE};
