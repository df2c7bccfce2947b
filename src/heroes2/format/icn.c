#include "icn_layout.h"

#include "creaturefs/base/reader.h"
#include "creaturefs/image/sprite_patch.h"

static bool decode(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    const Icn *icn = sprite->detail;
    const IcnHeader *header = &icn->headers[frame];
    size_t end;
    if (!icn_read_stream(icn, header, bitmap->pixels, &end, error))
        return false;
    for (size_t i = 0, area = rect_area(bitmap->box); i < area; i++)
        if (bitmap->pixels[i])
            bitmap->pixels[i] = icn_index_of(bitmap->pixels[i], header->flags & ICN_MONOCHROME);
    return true;
}

/* The game chooses the colour of a monochrome frame. We show its set pixels in near black. */
static Palette *monochrome_palette(const Palette *palette)
{
    Palette *copy = palette_copy(palette);
    for (size_t i = 1; i < copy->count; i++)
        copy->swatches[i].role = ROLE_RESERVED;
    copy->swatches[ICN_OUTLINE] = (Swatch){{18, 18, 18, 255}, ROLE_PAINT, .range = 0};
    copy->why_no_colours = NULL;
    palette_finish(copy);
    return copy;
}

static bool read_header(Reader *reader, IcnHeader *header, Rect *shown, Error *error)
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
    static const SpriteKind kind = {.decode = decode,
                                    .rebuild = icn_rebuild,
                                    .complete = icn_complete,
                                    .set_flags = icn_set_flags,
                                    .most_frames = MOST_FRAMES};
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
    *icn = (Icn){{reader.data, reader.size}, object_alloc(sprite, count, sizeof(IcnHeader))};
    *sprite = (Sprite){&kind, object_alloc(sprite, count, sizeof(Frame)), count,
                       .palette = object_adopt(sprite, hold(palette)), .detail = icn};
    object_adopt(sprite, hold(content));
    const Palette *monochrome = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!read_header(&reader, &icn->headers[i], &sprite->frames[i].box, error))
            return FAIL_IN_NULL(error, "frame %zu", i);
        if (icn->headers[i].flags & ICN_MONOCHROME && !monochrome)
            monochrome = object_adopt(sprite, monochrome_palette(palette));
        sprite->frames[i].palette = icn->headers[i].flags & ICN_MONOCHROME ? monochrome : palette;
        sprite->frames[i].flags = icn->headers[i].flags;
    }
    return hold(sprite);
}

Blob *icn_apply_patch(const Blob *content, Bytes patch, Error *error)
{
    SCOPED Palette *any_palette = icn_palette(NULL);
    SCOPED Sprite *sprite = icn_open(content, any_palette, error);
    if (!sprite)
        return NULL;
    return sprite_rebuild(sprite, patch, error);
}
