#include "icn_layout.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/image/sprite_patch.h"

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

static bool write_edited(Blob *out, const SpriteEdits *edits, size_t frame, IcnHeader *header,
                         Error *error)
{
    const Icn *icn = edits->sprite->detail;
    bool monochrome = header->flags & ICN_MONOCHROME;
    SCOPED Bitmap *old = bitmap_new(header->box, NULL);
    size_t end;
    if (!rect_is_empty(old->box) &&
        !icn_read_stream(icn, &icn->headers[frame], old->pixels, &end, error))
        return false;
    SCOPED Bitmap *cells = sprite_edits_frame(edits, frame, error);
    if (!cells)
        return false;
    Rect box = cells->box;
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Pixel *pixel = &cells->pixels[rect_index(box, x, y)], stored = bitmap_at(old, x, y);
            *pixel = icn_index_of(stored, monochrome) == *pixel ? stored
                                                                : icn_cell_of(*pixel, monochrome);
        }
    }
    write_stream(out, cells, monochrome);
    header->box = rect_is_empty(box) ? (Rect){header->box.x, header->box.y, 0, 0} : box;
    return true;
}

static bool copy_stream(Blob *out, const Sprite *sprite, size_t frame, Error *error)
{
    const Icn *icn = sprite->detail;
    const IcnHeader *header = &icn->headers[frame];
    size_t end;
    if (!icn_read_stream(icn, header, NULL, &end, error))
        return false;
    /* Padding before the next frame stays too. */
    size_t next = frame + 1 < sprite->frame_count ? header[1].offset : icn->body.size;
    if (next > end && next - end <= FRAME_HEADER_SIZE && next <= icn->body.size)
        end = next;
    blob_append(out, icn->body.data + header->offset, end - header->offset);
    return true;
}

static void write_header(Blob *out, const IcnHeader *header)
{
    blob_i16(out, header->box.x);
    blob_i16(out, header->box.y);
    blob_i16(out, header->box.width);
    blob_i16(out, header->box.height);
    blob_u8(out, header->flags);
    blob_u32(out, header->offset);
}

static bool write_frame(Blob *out, const SpriteEdits *edits, size_t frame, IcnHeader *header,
                        Error *error)
{
    const FrameEdit *edit = &edits->frames[frame];
    if (edit->has_flags) {
        /* The two kinds of frame have streams of different forms. */
        if ((edit->flags ^ header->flags) & ICN_MONOCHROME && !edit->has_pixels)
            return FAIL(error, EINVAL, "the flag %d, for monochrome, changes only with its pixels",
                        ICN_MONOCHROME);
        header->flags = edit->flags;
    }
    if (edit->has_pixels)
        return write_edited(out, edits, frame, header, error);
    return copy_stream(out, edits->sprite, frame, error);
}

Blob *icn_rebuild(const Sprite *sprite, const SpriteEdits *edits, Error *error)
{
    const Icn *icn = sprite->detail;
    size_t count = edits->frame_count;
    SCOPED Blob *file = blob_new(), *streams = blob_new();
    blob_u16(file, count);
    blob_u32(file, 0);
    blob_reserve(streams, icn->body.size);
    for (size_t frame = 0; frame < count; frame++) {
        IcnHeader header = frame < sprite->frame_count ? icn->headers[frame] : (IcnHeader){0};
        size_t offset = FRAME_HEADER_SIZE * count + streams->size;
        if (!write_frame(streams, edits, frame, &header, error))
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

/* A monochrome frame is only a shape, so a frame of one colour loses nothing by becoming one. That
 * is how a font is rebuilt from its pictures. */
static bool repaint_shape(Bitmap *bitmap, Pixel ink, Error *error)
{
    Pixel found = 0;
    for (size_t at = 0, area = rect_area(bitmap->box); at < area; at++) {
        Pixel *pixel = &bitmap->pixels[at];
        if (!*pixel)
            continue;
        if (found && *pixel != found)
            return FAIL(error, EINVAL,
                        "it has colours, so it cannot take the flag %d, for monochrome",
                        ICN_MONOCHROME);
        found = *pixel;
        *pixel = ink;
    }
    return true;
}

bool icn_set_flags(const Sprite *sprite, size_t frame, uint8_t flags, Blob *patch, Error *error)
{
    patch_set_flags(patch, frame, flags);
    if (!((flags ^ sprite->frames[frame].flags) & ICN_MONOCHROME))
        return true;
    SCOPED Bitmap *bitmap = sprite_decode(sprite, frame, error);
    if (!bitmap || !repaint_shape(bitmap, flags & ICN_MONOCHROME ? ICN_OUTLINE : ICN_BLACK, error))
        return false;
    patch_set_frame(patch, frame, bitmap);
    return true;
}

Blob *icn_blank(void)
{
    Blob *file = blob_new();
    blob_resize(file, FILE_HEADER_SIZE);
    return file;
}
