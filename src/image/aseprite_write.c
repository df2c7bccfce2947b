/* Writing an Aseprite file, with only the chunks that both Aseprite and LibreSprite keep. */
#include "aseprite_layout.h"

#include <string.h>

#define LAYER_NAME "body"

/* The bodies of chunks, less what varies. */
enum {
    PALETTE_SIZE = 20,
    SWATCH_SIZE = 6,
    TAGS_SIZE = 10,
    TAG_SIZE = 19,
    LAYER_SIZE = 18,
    CEL_SIZE = 16,
};

static size_t depth_of(const AsepriteOutline *outline)
{
    return outline->is_indexed ? 1 : sizeof(Colour);
}

static size_t tags_size(const AsepriteOutline *outline)
{
    size_t size = TAGS_SIZE;
    for (size_t i = 0; i < outline->tag_count; i++)
        size += TAG_SIZE + strlen(outline->tags[i].name);
    return size;
}

/* 0 for a frame with no cel. */
static size_t cel_size(const AsepriteOutline *outline, size_t number)
{
    const AsepriteFrame *frame = &outline->frames[number];
    if (rect_is_empty(frame->box))
        return 0;
    size_t content = frame->original == number ? 4 + rect_area(frame->box) * depth_of(outline) : 2;
    return CHUNK_HEADER_SIZE + CEL_SIZE + content;
}

size_t aseprite_size(const AsepriteOutline *outline)
{
    size_t size = HEADER_SIZE + CHUNK_HEADER_SIZE + tags_size(outline) + CHUNK_HEADER_SIZE +
                  LAYER_SIZE + strlen(LAYER_NAME);
    if (outline->palette)
        size += CHUNK_HEADER_SIZE + PALETTE_SIZE + SWATCH_SIZE * outline->palette->count;
    for (size_t i = 0; i < outline->frame_count; i++)
        size += FRAME_HEADER_SIZE + cel_size(outline, i);
    return size;
}

static void write_zeros(Blob *out, size_t count)
{
    blob_resize(out, out->size + count);
}

static void write_text(Blob *out, const char *text)
{
    blob_u16(out, strlen(text));
    blob_append_text(out, text);
}

static void begin_chunk(Blob *out, unsigned type, size_t body_size)
{
    blob_u32(out, CHUNK_HEADER_SIZE + body_size);
    blob_u16(out, type);
}

static void write_header(Blob *out, const AsepriteOutline *outline, size_t size)
{
    blob_u32(out, size);
    blob_u16(out, FILE_MAGIC);
    blob_u16(out, outline->frame_count);
    blob_i16(out, outline->canvas.width);
    blob_i16(out, outline->canvas.height);
    blob_u16(out, 8 * depth_of(outline));
    blob_u32(out, HAS_LAYER_OPACITY);
    blob_u16(out, outline->frames[0].milliseconds);
    write_zeros(out, 8);
    blob_u32(out, outline->is_indexed ? outline->palette->transparent : 0);
    blob_u16(out, outline->palette ? outline->palette->count : 0);
    blob_u16(out, 0x0101); /* Pixels are square. */
    /* The grid's lines cross at the ground point. */
    blob_u32(out, 0);
    blob_i16(out, outline->canvas.width / 2);
    blob_i16(out, outline->canvas.height / 2);
    blob_resize(out, HEADER_SIZE);
}

static void write_palette(Blob *out, const Palette *palette)
{
    begin_chunk(out, CHUNK_PALETTE, PALETTE_SIZE + SWATCH_SIZE * palette->count);
    blob_u32(out, palette->count);
    blob_u32(out, 0);
    blob_u32(out, palette->count - 1);
    write_zeros(out, 8);
    for (size_t i = 0; i < palette->count; i++) {
        blob_u16(out, 0);
        blob_u32(out, pixel_of(palette->swatches[i].colour));
    }
}

static void write_tags(Blob *out, const AsepriteOutline *outline)
{
    begin_chunk(out, CHUNK_TAGS, tags_size(outline));
    blob_u16(out, outline->tag_count);
    write_zeros(out, 8);
    for (const AsepriteTag *tag = outline->tags; tag < outline->tags + outline->tag_count; tag++) {
        blob_u16(out, tag->first);
        blob_u16(out, tag->first + tag->count - 1);
        write_zeros(out, 13); /* It plays forward, and is black. */
        write_text(out, tag->name);
    }
}

static void write_layer(Blob *out)
{
    begin_chunk(out, CHUNK_LAYER, LAYER_SIZE + strlen(LAYER_NAME));
    blob_u16(out, LAYER_VISIBLE | LAYER_EDITABLE);
    write_zeros(out, 10); /* It has pixels, is in no group, and blends normally. */
    blob_u32(out, 255);
    write_text(out, LAYER_NAME);
}

static void begin_cel(Blob *out, const AsepriteOutline *outline, size_t number)
{
    const AsepriteFrame *frame = &outline->frames[number];
    bool is_link = frame->original != number;
    begin_chunk(out, CHUNK_CEL, cel_size(outline, number) - CHUNK_HEADER_SIZE);
    blob_u16(out, 0);
    blob_i16(out, frame->box.x - outline->canvas.x);
    blob_i16(out, frame->box.y - outline->canvas.y);
    blob_u8(out, 255);
    blob_u16(out, is_link ? CEL_LINKED : CEL_RAW);
    write_zeros(out, 7);
    if (is_link) {
        blob_u16(out, frame->original);
        return;
    }
    blob_i16(out, frame->box.width);
    blob_i16(out, frame->box.height);
}

/* Everything that the first frame has besides its cel. Returns how many chunks that is. */
static size_t write_front_matter(Blob *out, const AsepriteOutline *outline)
{
    if (outline->palette)
        write_palette(out, outline->palette);
    write_tags(out, outline);
    write_layer(out);
    return outline->palette ? 3 : 2;
}

static void close_frame(Blob *out, size_t start, size_t chunks, unsigned milliseconds)
{
    uint8_t *header = out->data + start;
    put_u32(header, out->size - start);
    put_u16(header + 4, FRAME_MAGIC);
    put_u16(header + 6, chunks);
    put_u16(header + 8, milliseconds);
    put_u32(header + 12, chunks);
}

static void write_pixels(Blob *out, const AsepriteOutline *outline, Rect box, const Bitmap *drawn)
{
    bool fills = rect_area(drawn->box) == rect_area(box);
    SCOPED Bitmap *bitmap = fills ? hold(drawn) : bitmap_reframe(drawn, box);
    size_t area = rect_area(box);
    bitmap_to_bytes(bitmap, 0, area, outline->is_indexed,
                    blob_extend(out, area * depth_of(outline)));
}

Blob *aseprite_write(const AsepriteOutline *outline,
                     Bitmap *(*draw)(const void *context, size_t frame, Error *error),
                     const void *context, Error *error)
{
    SCOPED Blob *out = blob_new();
    size_t size = aseprite_size(outline);
    blob_reserve(out, size);
    write_header(out, outline, size);
    for (size_t i = 0; i < outline->frame_count; i++) {
        const AsepriteFrame *frame = &outline->frames[i];
        size_t start = out->size;
        write_zeros(out, FRAME_HEADER_SIZE);
        size_t chunks = i ? 0 : write_front_matter(out, outline);
        if (!rect_is_empty(frame->box)) {
            begin_cel(out, outline, i);
            chunks++;
        }
        if (!rect_is_empty(frame->box) && frame->original == i) {
            SCOPED Bitmap *bitmap = draw(context, i, error);
            if (!bitmap)
                return NULL;
            write_pixels(out, outline, frame->box, bitmap);
        }
        close_frame(out, start, chunks, frame->milliseconds);
    }
    return hold(out);
}
