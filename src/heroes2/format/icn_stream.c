/* The runs of pixels in which an ICN stores a frame. */
#include "icn_layout.h"

#include "creaturefs/base/reader.h"

/* The index that stands for each shading table. The game has no tables 14 and 15. */
static const uint8_t table_indices[16] = {4,   3,   2,   1,   8,   9,   246, 247,
                                          248, 249, 250, 251, 252, 253, 0,   0};

Pixel icn_index_of(Pixel cell, bool monochrome)
{
    Pixel low = cell & 0xFF, table = (cell & TABLE_BITS) >> 2;
    if (cell & COLOUR_CELL) /* colours that share their index with a marker are black in the game */
        return monochrome ? ICN_OUTLINE : icn_is_colour(low) ? low : ICN_BLACK;
    if (low & OUTLINES)
        return ICN_OUTLINE + (!(low & SHADES) ? 0 : table == 0 ? 1 : 2);
    return low & SHADES ? table_indices[table] : 0;
}

Pixel icn_cell_of(Pixel index, bool monochrome)
{
    static const uint8_t outlines[] = {OUTLINES, OUTLINES | SHADES, OUTLINES | SHADES | 1 << 2};
    if (!index)
        return 0;
    if (monochrome || icn_is_colour(index))
        return COLOUR_CELL | (monochrome ? 0 : index);
    if (index >= ICN_OUTLINE && index < ICN_OUTLINE + COUNT_OF(outlines))
        return EFFECT_CELL | outlines[index - ICN_OUTLINE];
    const uint8_t *found = memchr(table_indices, (int)index, sizeof table_indices);
    return EFFECT_CELL | SHADES | (Pixel)(found - table_indices) << 2;
}

typedef struct {
    size_t length;
    Pixel cell;
    const uint8_t *colours; /* of a literal run */
} IcnRun;

static IcnRun read_run(Reader *reader, uint8_t code, bool monochrome)
{
    if (monochrome)
        return (IcnRun){code & 0x7FU, code < END ? COLOUR_CELL : 0, NULL};
    if (code < END)
        return (IcnRun){code, COLOUR_CELL, reader_take(reader, code)};
    if (code < EFFECT_RUN)
        return (IcnRun){code - (size_t)END, 0, NULL};
    if (code == EFFECT_RUN) {
        uint8_t effect = reader_u8(reader);
        size_t length = effect & 3 ? effect & 3U : reader_u8(reader);
        return (IcnRun){length, effect & (SHADES | OUTLINES) ? EFFECT_CELL | (effect & 0xFCU) : 0,
                        NULL};
    }
    size_t length = code == LONG_FILL ? reader_u8(reader) : code - (size_t)EFFECT_RUN;
    return (IcnRun){length, COLOUR_CELL | (Pixel)reader_u8(reader), NULL};
}

bool icn_read_stream(const Icn *icn, const IcnHeader *header, Pixel *cells, size_t *end,
                     Error *error)
{
    Reader reader = reader_at(icn->body, header->offset);
    size_t width = (size_t)header->box.width, height = (size_t)header->box.height, x = 0, y = 0;
    for (uint8_t code; (code = reader_u8(&reader)) != END && !reader.failed;) {
        if (code == NEXT_ROW) {
            x = 0;
            y++;
            continue;
        }
        IcnRun run = read_run(&reader, code, header->flags & ICN_MONOCHROME);
        if (cells && run.cell && run.length && !reader.failed) {
            if (y >= height || x + run.length > width)
                return FAIL(
                    error, EDAMAGED,
                    "offset %zu: a run of %zu pixels at column %zu, row %zu leaves the frame "
                    "of %zu by %zu",
                    FILE_HEADER_SIZE + reader.at, run.length, x, y, width, height);
            for (size_t i = 0; i < run.length; i++)
                cells[y * width + x + i] = run.colours ? run.cell | run.colours[i] : run.cell;
        }
        x += run.length;
    }
    *end = reader.at;
    return !reader.failed || FAIL(error, EDAMAGED, "offset %zu: the pixels run past the end",
                                  FILE_HEADER_SIZE + reader.at);
}
