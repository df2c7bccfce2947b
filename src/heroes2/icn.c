#include "icn_layout.h"

#include "creaturefs/base/reader.h"

/* The index that stands for each shading table. The game has no tables 14 and 15. */
static const uint8_t table_indices[16] = {4,   3,   2,   1,   8,   9,   246, 247,
                                          248, 249, 250, 251, 252, 253, 0,   0};

Pixel icn_index_of(Pixel cell, bool monochrome)
{
    Pixel low = cell & 0xFF, table = (cell & TABLE_BITS) >> 2;
    if (cell & COLOUR_CELL) /* colours that share their index with a marker are black in the game */
        return monochrome ? ICN_OUTLINE : is_colour(low) ? low : ICN_BLACK;
    if (low & OUTLINES)
        return ICN_OUTLINE + (!(low & SHADES) ? 0 : table == 0 ? 1 : 2);
    return low & SHADES ? table_indices[table] : 0;
}

Pixel icn_cell_of(Pixel index, bool monochrome)
{
    static const uint8_t outlines[] = {OUTLINES, OUTLINES | SHADES, OUTLINES | SHADES | 1 << 2};
    if (!index)
        return 0;
    if (monochrome || is_colour(index))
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
} Run;

static Run read_run(Reader *reader, uint8_t code, bool monochrome)
{
    if (monochrome)
        return (Run){code & 0x7FU, code < END ? COLOUR_CELL : 0, NULL};
    if (code < END)
        return (Run){code, COLOUR_CELL, reader_take(reader, code)};
    if (code < EFFECT_RUN)
        return (Run){code - (size_t)END, 0, NULL};
    if (code == EFFECT_RUN) {
        uint8_t effect = reader_u8(reader);
        size_t length = effect & 3 ? effect & 3U : reader_u8(reader);
        return (Run){length, effect & (SHADES | OUTLINES) ? EFFECT_CELL | (effect & 0xFCU) : 0,
                     NULL};
    }
    size_t length = code == LONG_FILL ? reader_u8(reader) : code - (size_t)EFFECT_RUN;
    return (Run){length, COLOUR_CELL | (Pixel)reader_u8(reader), NULL};
}

bool icn_read_stream(const Icn *icn, const Header *header, Pixel *cells, size_t *end, Error *error)
{
    Reader reader = reader_at(icn->body, header->offset);
    size_t width = (size_t)header->box.width, height = (size_t)header->box.height, x = 0, y = 0;
    for (uint8_t code; (code = reader_u8(&reader)) != END && !reader.failed;) {
        if (code == NEXT_ROW) {
            x = 0;
            y++;
            continue;
        }
        Run run = read_run(&reader, code, header->flags & MONOCHROME);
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

static bool decode(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    const Icn *icn = sprite->detail;
    const Header *header = &icn->headers[frame];
    size_t end;
    if (!icn_read_stream(icn, header, bitmap->pixels, &end, error))
        return false;
    for (size_t i = 0, area = rect_area(bitmap->box); i < area; i++)
        if (bitmap->pixels[i])
            bitmap->pixels[i] = icn_index_of(bitmap->pixels[i], header->flags & MONOCHROME);
    return true;
}

/* The game chooses the colour of a monochrome frame. We show its set pixels in near black. */
static Palette *monochrome_palette(const Palette *palette)
{
    Palette *copy = palette_copy(palette);
    for (size_t i = 1; i < copy->count; i++)
        copy->swatches[i].role = ROLE_RESERVED;
    copy->swatches[ICN_OUTLINE] = (Swatch){{18, 18, 18, 255}, ROLE_PAINT, 0};
    palette_finish(copy);
    return copy;
}

static bool read_header(Reader *reader, Header *header, Rect *shown, Error *error)
{
    size_t at = FILE_HEADER_SIZE + reader->at;
    header->box.x = reader_i16(reader);
    header->box.y = reader_i16(reader);
    header->box.width = reader_u16(reader);
    header->box.height = reader_u16(reader);
    header->flags = reader_u8(reader);
    header->offset = reader_u32(reader);
    if (header->offset >= reader->size)
        return FAIL(error, EDAMAGED, "offset %zu: its pixels would start past the end", at);
    if (rect_check(header->box, error)) {
        *shown = rect_is_empty(header->box) ? (Rect){0} : header->box;
        return true;
    }
    /* A single pixel far away is a way to say "nothing". */
    return (header->box.width == 1 && header->box.height == 1) || FAIL_IN(error, "offset %zu", at);
}

Sprite *icn_open(const Blob *content, const Palette *palette, Error *error)
{
    static const SpriteKind kind = {.decode = decode, .rebuild = icn_rebuild};
    Reader file = reader_at(bytes_of(content), 0);
    size_t count = reader_u16(&file), size = reader_u32(&file);
    if (!reader_check(&file, "the header", error))
        return NULL;
    if (size > reader_left(&file))
        return FAIL_NULL(error, EDAMAGED,
                         "offset 2: it should have %zu bytes, and is cut short after %zu",
                         FILE_HEADER_SIZE + size, content->size);
    Reader reader = reader_at(reader_bytes(&file, size), 0);
    if (!reader_holds(&reader, count, FRAME_HEADER_SIZE) ||
        (!count && content->size > FILE_HEADER_SIZE))
        return FAIL_NULL(error, EDAMAGED, "offset 0: %zu frames do not fit its %zu bytes", count,
                         content->size);

    SCOPED Sprite *sprite = NEW(Sprite);
    Icn *icn = object_alloc(sprite, 1, sizeof *icn);
    *icn = (Icn){{reader.data, reader.size}, object_alloc(sprite, count, sizeof(Header))};
    *sprite = (Sprite){&kind, object_alloc(sprite, count, sizeof(Frame)), count,
                       object_adopt(sprite, hold(palette)), .detail = icn};
    object_adopt(sprite, hold(content));
    const Palette *monochrome = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!read_header(&reader, &icn->headers[i], &sprite->frames[i].box, error))
            return FAIL_IN_NULL(error, "frame %zu", i);
        if (icn->headers[i].flags & MONOCHROME && !monochrome)
            monochrome = object_adopt(sprite, monochrome_palette(palette));
        sprite->frames[i].palette = icn->headers[i].flags & MONOCHROME ? monochrome : palette;
    }
    return hold(sprite);
}
