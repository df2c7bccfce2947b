/* A stored pixel has more states than an index can name, so streams are decoded to cells, and a
 * pixel whose index was not changed keeps its cell. */
#include "creaturefs/heroes2/icn.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

#define FILE_HEADER_SIZE 6
#define FRAME_HEADER_SIZE 13
#define MOST_FRAMES 32767
#define MONOCHROME 0x20

enum { NEXT_ROW = 0x00, END = 0x80, EFFECT_RUN = 0xC0, LONG_FILL = 0xC1 };
enum { SHADES = 0x40, OUTLINES = 0x80, TABLE_BITS = 0x3C };

/* 0 is transparent. Otherwise one of these, with a colour or an effect byte in the low bits. */
enum { COLOUR_CELL = 0x100, EFFECT_CELL = 0x200 };

/* The index that stands for each shading table. The game has no tables 14 and 15. */
static const uint8_t table_indices[16] = {4,   3,   2,   1,   8,   9,   246, 247,
                                          248, 249, 250, 251, 252, 253, 0,   0};

typedef struct {
    Rect box; /* as stored, even when empty */
    uint8_t flags;
    uint32_t offset;
} Header;

typedef struct {
    Bytes body; /* what follows the file's header; offsets count from here */
    Header *headers;
} Icn;

static bool is_colour(Pixel index)
{
    return (index >= ICN_FIRST_COLOUR && index <= ICN_LAST_COLOUR) || index >= 254;
}

static Pixel index_of(Pixel cell, bool monochrome)
{
    Pixel low = cell & 0xFF, table = (cell & TABLE_BITS) >> 2;
    if (cell & COLOUR_CELL) /* colours that share their index with a marker are black in the game */
        return monochrome ? ICN_OUTLINE : is_colour(low) ? low : ICN_BLACK;
    if (low & OUTLINES)
        return ICN_OUTLINE + (!(low & SHADES) ? 0 : table == 0 ? 1 : 2);
    return low & SHADES ? table_indices[table] : 0;
}

static Pixel cell_of(Pixel index, bool monochrome)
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

/* Reading */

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

/* Draws a frame's cells, or without `cells` only finds where its stream ends. */
static bool read_stream(const Icn *icn, const Header *header, Pixel *cells, size_t *end,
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
    if (!read_stream(icn, header, bitmap->pixels, &end, error))
        return false;
    for (size_t i = 0, area = rect_area(bitmap->box); i < area; i++)
        if (bitmap->pixels[i])
            bitmap->pixels[i] = index_of(bitmap->pixels[i], header->flags & MONOCHROME);
    return true;
}

/* Outlines */

static Pixel with_outline(Pixel index, bool outlined)
{
    static const Pixel pairs[][2] = {{0, ICN_OUTLINE}, {4, 6}, {3, 7}, {2, 7}, {1, 7}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][!outlined] == index)
            return pairs[i][outlined];
    return index;
}

Bitmap *icn_outlined(const Bitmap *bitmap)
{
    Rect box = {bitmap->box.x - 1, bitmap->box.y - 1, bitmap->box.width + 2,
                bitmap->box.height + 2};
    SCOPED Bitmap *ringed = bitmap_reframe(bitmap, box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            bool touches =
                is_colour(bitmap_at(bitmap, x - 1, y)) || is_colour(bitmap_at(bitmap, x + 1, y)) ||
                is_colour(bitmap_at(bitmap, x, y - 1)) || is_colour(bitmap_at(bitmap, x, y + 1));
            Pixel *pixel = &ringed->pixels[rect_index(box, x, y)];
            *pixel = with_outline(*pixel, touches);
        }
    }
    return bitmap_crop(ringed);
}

static bool needs_new_outline(const Bitmap *was, const Bitmap *now)
{
    bool had_outline = false, shape_changed = false;
    Rect box = rect_union(was->box, now->box);
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Pixel old = bitmap_at(was, x, y);
            had_outline |= with_outline(old, false) != old;
            shape_changed |= is_colour(old) != is_colour(bitmap_at(now, x, y));
        }
    }
    return had_outline && shape_changed;
}

/* Writing */

/* Colours are always literal: a mirrored sprite loses a fill that crosses the screen's edge. */
static size_t write_run(Blob *out, const Pixel *cells, size_t left, bool monochrome)
{
    bool is_literal = cells[0] & COLOUR_CELL;
    size_t longest = is_literal || monochrome ? 127 : cells[0] ? 255 : 63, length = 1;
    while (length < MIN(left, longest) &&
           (is_literal ? (cells[length] & COLOUR_CELL) != 0 : cells[length] == cells[0]))
        length++;
    if (cells[0] & EFFECT_CELL) {
        blob_u8(out, EFFECT_RUN);
        blob_u8(out, cells[0] | (length <= 3 ? length : 0));
        if (length > 3)
            blob_u8(out, length);
        return length;
    }
    blob_u8(out, is_literal ? length : END + length);
    for (size_t i = 0; is_literal && !monochrome && i < length; i++)
        blob_u8(out, cells[i]);
    return length;
}

static void write_stream(Blob *out, const Bitmap *cells, bool monochrome)
{
    for (int y = 0; y < cells->box.height; y++) {
        size_t end = (size_t)cells->box.width;
        const Pixel *row = cells->pixels + (size_t)y * end;
        while (end && !row[end - 1])
            end--;
        for (size_t x = 0; x < end;)
            x += write_run(out, row + x, end - x, monochrome);
        blob_u8(out, NEXT_ROW);
    }
    blob_u8(out, END);
}

static bool write_edited(Blob *out, const Sprite *sprite, const FrameEdit *edit, Header *header,
                         Error *error)
{
    const Icn *icn = sprite->detail;
    bool monochrome = header->flags & MONOCHROME;
    SCOPED Bitmap *old = bitmap_new(header->box, NULL);
    size_t end;
    if (!rect_is_empty(old->box) && !read_stream(icn, header, old->pixels, &end, error))
        return false;
    SCOPED Bitmap *cells = !monochrome && edit->was && needs_new_outline(edit->was, edit->now)
                               ? icn_outlined(edit->now)
                               : bitmap_crop(edit->now);
    Rect box = cells->box;
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Pixel *pixel = &cells->pixels[rect_index(box, x, y)], stored = bitmap_at(old, x, y);
            *pixel = index_of(stored, monochrome) == *pixel ? stored : cell_of(*pixel, monochrome);
        }
    }
    write_stream(out, cells, monochrome);
    header->box = rect_is_empty(box) ? (Rect){header->box.x, header->box.y, 0, 0} : box;
    return rect_check(box, error);
}

static bool copy_stream(Blob *out, const Sprite *sprite, size_t frame, Error *error)
{
    const Icn *icn = sprite->detail;
    const Header *header = &icn->headers[frame];
    size_t end;
    if (!read_stream(icn, header, NULL, &end, error))
        return false;
    /* Padding before the next frame stays too. */
    size_t next = frame + 1 < sprite->frame_count ? header[1].offset : icn->body.size;
    if (next > end && next - end <= FRAME_HEADER_SIZE && next <= icn->body.size)
        end = next;
    blob_append(out, icn->body.data + header->offset, end - header->offset);
    return true;
}

static void write_header(Blob *out, const Header *header)
{
    blob_i16(out, header->box.x);
    blob_i16(out, header->box.y);
    blob_i16(out, header->box.width);
    blob_i16(out, header->box.height);
    blob_u8(out, header->flags);
    blob_u32(out, header->offset);
}

static Blob *rebuild(const Sprite *sprite, const FrameEdit *edits, size_t edit_count, Error *error)
{
    const Icn *icn = sprite->detail;
    size_t count = sprite->frame_count;
    for (size_t i = 0; i < edit_count; i++)
        count = MAX(count, edits[i].frame + 1);
    if (count > MOST_FRAMES)
        return FAIL_NULL(error, EFBIG, "an ICN holds at most %d frames", MOST_FRAMES);
    SCOPED const FrameEdit **by_frame = object_new(count * sizeof *by_frame);
    for (size_t i = 0; i < edit_count; i++)
        by_frame[edits[i].frame] = &edits[i];

    SCOPED Blob *file = blob_new(), *streams = blob_new();
    blob_u16(file, count);
    blob_u32(file, 0);
    blob_reserve(streams, icn->body.size);
    for (size_t frame = 0; frame < count; frame++) {
        Header header = frame < sprite->frame_count ? icn->headers[frame] : (Header){0};
        size_t offset = FRAME_HEADER_SIZE * count + streams->size;
        if (!by_frame[frame] && frame >= sprite->frame_count)
            return FAIL_NULL(error, EINVAL, "frame %zu is missing", frame);
        if (!(by_frame[frame] ? write_edited(streams, sprite, by_frame[frame], &header, error)
                              : copy_stream(streams, sprite, frame, error)))
            return FAIL_IN_NULL(error, "frame %zu", frame);
        if (streams->size > LIMIT_RESOURCE)
            return FAIL_NULL(error, EFBIG, "it would be larger than the limit of 256 MiB");
        header.offset = (uint32_t)offset;
        write_header(file, &header);
    }
    blob_append(file, streams->data, streams->size);
    put_u32(file->data + 2, file->size - FILE_HEADER_SIZE);
    return hold(file);
}

Blob *icn_blank(void)
{
    Blob *file = blob_new();
    blob_resize(file, FILE_HEADER_SIZE);
    return file;
}

/* Opening */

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
    static const SpriteKind kind = {.decode = decode, .rebuild = rebuild};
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
