/* A patch is stored in the journal, so its records never change; docs/history.md describes them. */
#include "creaturefs/image/sprite_patch.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/reader.h"

enum {
    RECORD_FRAME = 'F',
    RECORD_FLAGS = 'G',
    RECORD_CYCLE = 'C',
    RECORD_COLOUR = 'P',
    RECORD_DROP = 'D'
};
#define RECORD_HEAD_SIZE 5

/* Pixels are stored in runs. A run's first byte has its length less one and these two bits. */
enum { RUN_REPEATS = 0x80, RUN_IS_WIDE = 0x40, LONGEST_RUN = 64 };

/* Writing */

static void begin_record(Blob *patch, uint8_t kind, size_t number)
{
    blob_u8(patch, kind);
    blob_u32(patch, number);
}

static bool repeats(const Pixel *pixels, size_t left)
{
    return left >= 3 && pixels[0] == pixels[1] && pixels[1] == pixels[2];
}

/* Returns how many pixels it took. */
static size_t write_run(Blob *patch, const Pixel *pixels, size_t left)
{
    bool is_repeat = repeats(pixels, left);
    size_t length = 1, longest = MIN(left, LONGEST_RUN);
    Pixel all_bits = pixels[0];
    while (length < longest &&
           (is_repeat ? pixels[length] == pixels[0] : !repeats(pixels + length, left - length)))
        all_bits |= pixels[length++];
    size_t width = all_bits > UINT8_MAX ? 2 : 1, values = is_repeat ? 1 : length;
    uint8_t *out = blob_extend(patch, 1 + values * width);
    *out++ =
        (uint8_t)((length - 1) | (is_repeat ? RUN_REPEATS : 0) | (width > 1 ? RUN_IS_WIDE : 0));
    for (size_t i = 0; i < values; i++) {
        *out++ = (uint8_t)pixels[i];
        if (width > 1)
            *out++ = (uint8_t)(pixels[i] >> 8);
    }
    return length;
}

void patch_set_frame(Blob *patch, size_t frame, const Bitmap *bitmap)
{
    begin_record(patch, RECORD_FRAME, frame);
    blob_i16(patch, bitmap->box.x);
    blob_i16(patch, bitmap->box.y);
    blob_i16(patch, bitmap->box.width);
    blob_i16(patch, bitmap->box.height);
    blob_u32(patch, 0);
    size_t start = patch->size, area = rect_area(bitmap->box);
    for (size_t at = 0; at < area;)
        at += write_run(patch, bitmap->pixels + at, area - at);
    put_u32(patch->data + start - 4, patch->size - start);
}

void patch_copy_frame(Blob *patch, size_t frame, const Blob *single)
{
    begin_record(patch, RECORD_FRAME, frame);
    blob_append(patch, single->data + RECORD_HEAD_SIZE, single->size - RECORD_HEAD_SIZE);
}

static Rect read_box(Reader *reader)
{
    Rect box;
    box.x = reader_i16(reader);
    box.y = reader_i16(reader);
    box.width = reader_i16(reader);
    box.height = reader_i16(reader);
    return rect_is_empty(box) ? (Rect){0} : box;
}

Rect patch_frame_box(const Blob *single)
{
    Reader reader = reader_at(bytes_of(single), RECORD_HEAD_SIZE);
    return read_box(&reader);
}

void patch_set_flags(Blob *patch, size_t frame, uint8_t flags)
{
    begin_record(patch, RECORD_FLAGS, frame);
    blob_u8(patch, flags);
}

void patch_set_cycle(Blob *patch, size_t cycle, const uint32_t *frames, size_t count)
{
    begin_record(patch, RECORD_CYCLE, cycle);
    blob_u32(patch, count);
    for (size_t i = 0; i < count; i++)
        blob_u32(patch, frames[i]);
}

void patch_set_colour(Blob *patch, ColourEdit edit)
{
    begin_record(patch, RECORD_COLOUR, edit.index);
    blob_u32(patch, pixel_of(edit.colour));
}

void patch_drop_frames(Blob *patch, size_t first)
{
    begin_record(patch, RECORD_DROP, first);
}

/* Reading */

static FrameList cycle_of(const SpriteEdits *edits, size_t cycle)
{
    return edits->cycles[cycle].is_set ? edits->cycles[cycle].list : edits->sprite->cycles[cycle];
}

static bool read_frame(SpriteEdits *edits, size_t frame, Reader *reader, Error *error)
{
    if (frame > edits->frame_count)
        return FAIL(error, EINVAL, "the next frame is number %zu, not %zu", edits->frame_count,
                    frame);
    if (frame == edits->frame_count) {
        if (frame >= edits->sprite->kind->most_frames)
            return FAIL(error, EFBIG, "no frame can be added, since such a file holds at most %zu",
                        edits->sprite->kind->most_frames);
        APPEND(edits, edits->frames, edits->frame_count) = (FrameEdit){0};
    }
    FrameEdit *edit = &edits->frames[frame];
    edit->has_pixels = true;
    edit->box = read_box(reader);
    edit->size = reader_u32(reader);
    edit->offset = reader->at;
    reader_take(reader, edit->size);
    return rect_check(edit->box, error) || FAIL_IN(error, "frame %zu", frame);
}

static bool read_flags(SpriteEdits *edits, size_t frame, Reader *reader, Error *error)
{
    if (frame >= edits->frame_count)
        return FAIL(error, EINVAL, "there is no frame %zu to take flags", frame);
    edits->frames[frame].flags = reader_u8(reader);
    edits->frames[frame].has_flags = edits->has_flags = true;
    return true;
}

static bool read_cycle(SpriteEdits *edits, size_t cycle, Reader *reader, Error *error)
{
    if (cycle >= edits->sprite->kind->most_cycles)
        return FAIL(error, EFBIG, "cycle %zu: such a file holds at most %zu cycles", cycle,
                    edits->sprite->kind->most_cycles);
    size_t count = reader_u32(reader);
    if (!reader_holds(reader, count, 4))
        return reader_check(reader, "a patch's cycle", error);
    uint16_t *frames = object_alloc(edits, count, sizeof *frames);
    /* A batch that adds steps sets its cycle again with each, so this loop is kept tight. */
    const uint8_t *at = reader_take(reader, 4 * count);
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++, at += 4) {
        uint32_t frame =
            at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
        highest = MAX(highest, frame);
        frames[i] = (uint16_t)frame;
    }
    if (count && highest >= edits->frame_count)
        return FAIL(error, EINVAL, "cycle %zu: %u is past the last of the %zu frames", cycle,
                    highest, edits->frame_count);
    while (edits->cycle_count <= cycle)
        APPEND(edits, edits->cycles, edits->cycle_count) = (CycleEdit){.is_set = true};
    edits->cycles[cycle] = (CycleEdit){true, {frames, count}};
    return true;
}

static bool read_colour(SpriteEdits *edits, size_t index, Reader *reader, Error *error)
{
    const Sprite *sprite = edits->sprite;
    if (!sprite->kind->owns_palette || index >= sprite->palette->count)
        return FAIL(error, EACCES, "colour %zu is not the sprite's own, so it is read only", index);
    APPEND(edits, edits->colours, edits->colour_count) =
        (ColourEdit){(Pixel)index, colour_of(NULL, reader_u32(reader))};
    return true;
}

static bool read_drop(SpriteEdits *edits, size_t first, Reader *reader, Error *error)
{
    (void)reader;
    if (!first || first >= edits->frame_count)
        return FAIL(error, EINVAL, "frame %zu cannot be dropped", first);
    edits->frame_count = first;
    for (size_t cycle = 0; cycle < edits->cycle_count; cycle++) {
        FrameList list = cycle_of(edits, cycle);
        uint16_t *kept = NULL;
        size_t count = 0;
        for (size_t i = 0; i < list.count; i++)
            if (list.frames[i] < first)
                APPEND(edits, kept, count) = list.frames[i];
        if (count < list.count)
            edits->cycles[cycle] = (CycleEdit){true, {kept, count}};
    }
    return true;
}

static bool read_record(SpriteEdits *edits, Reader *reader, Error *error)
{
    static const struct {
        uint8_t kind;
        bool (*read)(SpriteEdits *edits, size_t number, Reader *reader, Error *error);
    } records[] = {{RECORD_FRAME, read_frame},
                   {RECORD_FLAGS, read_flags},
                   {RECORD_CYCLE, read_cycle},
                   {RECORD_COLOUR, read_colour},
                   {RECORD_DROP, read_drop}};
    size_t start = reader->at;
    uint8_t kind = reader_u8(reader);
    size_t number = reader_u32(reader);
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (records[i].kind == kind)
            return records[i].read(edits, number, reader, error) &&
                   reader_check(reader, "a patch's record", error);
    return FAIL(error, EDAMAGED, "offset %zu: a patch has no records of the kind %u", start, kind);
}

static Rect box_of(const SpriteEdits *edits, size_t frame)
{
    const FrameEdit *edit = &edits->frames[frame];
    return edit->has_pixels ? edit->box : edits->sprite->frames[frame].box;
}

static bool check_area(const SpriteEdits *edits, Error *error)
{
    uint64_t pixels = 0;
    for (size_t i = 0; i < edits->frame_count; i++)
        pixels += rect_area(box_of(edits, i));
    return pixels <= LIMIT_RESOURCE ||
           FAIL(error, EFBIG, "its frames would inflate to more than the limit of 256 MiB");
}

SpriteEdits *sprite_edits_read(const Sprite *sprite, const Blob *patch, size_t size, Error *error)
{
    if (!sprite->kind->rebuild)
        return FAIL_NULL(error, EACCES, "%s", sprite->kind->why_read_only);
    SCOPED SpriteEdits *edits = NEW(SpriteEdits);
    *edits = (SpriteEdits){.frames = object_alloc(edits, sprite->frame_count, sizeof(FrameEdit)),
                           .cycles = object_alloc(edits, sprite->cycle_count, sizeof(CycleEdit)),
                           .frame_count = sprite->frame_count,
                           .cycle_count = sprite->cycle_count,
                           .sprite = object_adopt(edits, hold(sprite)),
                           .patch = object_adopt(edits, hold(patch))};
    Reader reader = reader_at((Bytes){patch->data, size}, 0);
    while (reader_left(&reader))
        if (!read_record(edits, &reader, error))
            return NULL;
    return check_area(edits, error) ? hold(edits) : NULL;
}

static bool read_pixels(const SpriteEdits *edits, size_t frame, Bitmap *bitmap, Error *error)
{
    const FrameEdit *edit = &edits->frames[frame];
    Reader reader = reader_at((Bytes){edits->patch->data + edit->offset, edit->size}, 0);
    for (size_t at = 0, area = rect_area(bitmap->box); at < area;) {
        uint8_t head = reader_u8(&reader);
        size_t end = at + 1 + head % LONGEST_RUN;
        Pixel value = 0;
        for (size_t first = at; at < MIN(end, area); at++) {
            if (at == first || !(head & RUN_REPEATS))
                value = head & RUN_IS_WIDE ? reader_u16(&reader) : reader_u8(&reader);
            if (value >= bitmap->palette->count)
                return FAIL(error, EDAMAGED, "a patch uses colour %u, and there are %zu", value,
                            bitmap->palette->count);
            bitmap->pixels[at] = value;
        }
        if (!reader_check(&reader, "a patch's frame", error))
            return false;
    }
    return true;
}

static const Palette *palette_of(const Sprite *sprite, size_t frame)
{
    return frame < sprite->frame_count ? sprite->frames[frame].palette : sprite->palette;
}

Bitmap *sprite_edits_frame(const SpriteEdits *edits, size_t frame, Error *error)
{
    SCOPED Bitmap *bitmap = bitmap_new(edits->frames[frame].box, palette_of(edits->sprite, frame));
    return read_pixels(edits, frame, bitmap, error) ? hold(bitmap) : NULL;
}

/* Applying */

Blob *sprite_rebuild(const Sprite *sprite, Bytes patch, Error *error)
{
    SCOPED Blob *copy = blob_copy(patch);
    SCOPED SpriteEdits *edits = sprite_edits_read(sprite, copy, copy->size, error);
    if (!edits)
        return NULL;
    return sprite->kind->rebuild(sprite, edits, error);
}

static bool decode_patched(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error)
{
    const SpriteEdits *edits = sprite->detail;
    if (edits->frames[frame].has_pixels)
        return read_pixels(edits, frame, bitmap, error);
    return sprite->stored->kind->decode(sprite->stored, frame, bitmap, error);
}

Sprite *sprite_patched(const SpriteEdits *edits)
{
    static const SpriteKind kind = {.decode = decode_patched,
                                    .why_read_only = "it is edited through its stored sprite"};
    const Sprite *stored = edits->sprite;
    Sprite *sprite = NEW(Sprite);
    *sprite = (Sprite){.kind = &kind,
                       .frames = object_alloc(sprite, edits->frame_count, sizeof(Frame)),
                       .frame_count = edits->frame_count,
                       .cycles = object_alloc(sprite, edits->cycle_count, sizeof(FrameList)),
                       .cycle_count = edits->cycle_count,
                       .palette = stored->palette,
                       .natural = stored->natural,
                       .detail = object_adopt(sprite, hold(edits)),
                       .stored = stored};
    for (size_t i = 0; i < edits->frame_count; i++)
        sprite->frames[i] = (Frame){box_of(edits, i), palette_of(stored, i),
                                    i < stored->frame_count ? stored->frames[i].flags : 0};
    for (size_t i = 0; i < edits->cycle_count; i++)
        sprite->cycles[i] = cycle_of(edits, i);
    return sprite;
}

Bytes sprite_patched_pixels(const Sprite *sprite, size_t frame)
{
    const SpriteEdits *edits = sprite->stored ? sprite->detail : NULL;
    if (!edits || !edits->frames[frame].has_pixels)
        return (Bytes){0};
    return (Bytes){edits->patch->data + edits->frames[frame].offset, edits->frames[frame].size};
}
