/* The structure of an Aseprite file: its frames, layers, cels, palettes and tags. */
#include "aseprite_layout.h"

#include "creaturefs/base/limits.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/reader.h"
#include "creaturefs/base/text.h"

#include <stdlib.h>

typedef struct {
    bool is_visible, is_group, is_background;
    uint8_t opacity; /* with that of its groups */
} AsepriteLayer;

/* An object. */
typedef struct {
    Aseprite *file;
    AsepriteArt *art;
    uint32_t flags;
    int width, height;
    unsigned default_ms;
    AsepriteLayer *layers;
    AsepriteLayer groups[LIMIT_NESTING]; /* those that are open, by level */
    size_t open_groups;
    ColourTable *table;
    bool table_is_in_use; /* by an earlier frame, so a change needs a copy */
    bool has_new_palette;
    size_t frame;    /* the one being read */
    Map *originals;  /* ArtCels by frame and layer, for links */
    uint64_t pixels; /* that drawing the frames so far would touch */
} AsepriteParser;

/* Proof */

/* The next frame or chunk: a stretch that begins with its own size. Fails the reader if need be. */
static Reader take_sized(Reader *reader, size_t least)
{
    size_t start = reader->at, size = reader_u32(reader);
    reader->failed |= size < least;
    reader_take(reader, size - 4);
    if (reader->failed)
        return *reader;
    return (Reader){reader->data, start + size, start + 4, false};
}

static size_t read_frame_header(Reader *frame, unsigned *milliseconds)
{
    frame->failed |= reader_u16(frame) != FRAME_MAGIC;
    size_t chunks = reader_u16(frame);
    *milliseconds = reader_u16(frame);
    reader_take(frame, 2);
    size_t many = reader_u32(frame);
    return chunks == UINT16_MAX && many > chunks ? many : chunks;
}

static bool frames_fill_the_file(Bytes bytes, size_t count)
{
    Reader reader = reader_at(bytes, HEADER_SIZE);
    for (; count && !reader.failed; count--) {
        unsigned milliseconds;
        Reader frame = take_sized(&reader, FRAME_HEADER_SIZE);
        for (size_t left = read_frame_header(&frame, &milliseconds); left && !frame.failed; left--)
            take_sized(&frame, CHUNK_HEADER_SIZE);
        if (frame.failed || reader_left(&frame))
            return false;
    }
    return !reader.failed && !reader_left(&reader);
}

Proof aseprite_prove(Bytes bytes)
{
    Reader header = reader_at(bytes, 0);
    size_t size = reader_u32(&header), magic = reader_u16(&header), count = reader_u16(&header);
    /* No more bytes could make these sound, so they can be judged now. A hole reads as 0. */
    if (magic && (magic != FILE_MAGIC || (size && size < bytes.size)))
        return PROOF_WHOLE;
    bool agrees = !header.failed && size == bytes.size && frames_fill_the_file(bytes, count);
    return agrees ? PROOF_WHOLE : PROOF_CUT_SHORT;
}

/* Chunks */

static Bytes read_text(Reader *reader)
{
    return reader_bytes(reader, reader_u16(reader));
}

static char *printable(Bytes name)
{
    char *text = text_copy(name);
    text_make_visible(text, "");
    return text;
}

static Colour read_rgb(Reader *reader)
{
    Colour colour = {.a = 255};
    colour.r = reader_u8(reader);
    colour.g = reader_u8(reader);
    colour.b = reader_u8(reader);
    return colour;
}

static bool check_drawable(unsigned kind, unsigned blend_mode, Bytes name, Error *error)
{
    static const char *const modes[] = {"normal",     "multiply",   "screen",      "overlay",
                                        "darken",     "lighten",    "color dodge", "color burn",
                                        "hard light", "soft light", "difference",  "exclusion",
                                        "hue",        "saturation", "color",       "luminosity",
                                        "addition",   "subtract",   "divide"};
    if (kind <= LAYER_GROUP && !blend_mode)
        return true;
    SCOPED char *title = printable(name);
    if (kind == LAYER_TILEMAP)
        return FAIL(error, EINVAL, "the layer \"%.60s\" is a tilemap; convert it to a plain layer",
                    title);
    if (kind > LAYER_TILEMAP)
        return FAIL(error, EINVAL, "the layer \"%.60s\" is of an unknown kind (%u); hide it", title,
                    kind);
    return FAIL(error, EINVAL,
                "the layer \"%.60s\" has the blend mode \"%s\"; merge it down, or hide it", title,
                blend_mode < COUNT_OF(modes) ? modes[blend_mode] : "unknown");
}

static bool read_layer(AsepriteParser *parser, Reader *chunk, Error *error)
{
    unsigned flags = reader_u16(chunk), kind = reader_u16(chunk);
    size_t level = reader_u16(chunk);
    reader_take(chunk, 4);
    unsigned blend_mode = reader_u16(chunk), opacity = reader_u8(chunk);
    reader_take(chunk, 3);
    Bytes name = read_text(chunk);
    if (parser->file->layer_count == LIMIT_ASEPRITE_LAYERS)
        return FAIL(error, EFBIG, "it has more than the limit of %d layers", LIMIT_ASEPRITE_LAYERS);
    if (level >= LIMIT_NESTING)
        return FAIL(error, EFBIG, "its groups nest deeper than the limit of %d", LIMIT_NESTING);
    if (level > parser->open_groups)
        return FAIL(error, EDAMAGED, "a layer of level %zu is in no group", level);

    AsepriteLayer above =
        level ? parser->groups[level - 1] : (AsepriteLayer){.is_visible = true, .opacity = 255};
    AsepriteLayer layer = {above.is_visible &&
                               (flags & (LAYER_VISIBLE | LAYER_REFERENCE)) == LAYER_VISIBLE,
                           kind == LAYER_GROUP, (flags & LAYER_BACKGROUND) != 0, above.opacity};
    bool blends = !layer.is_background && (!layer.is_group || parser->flags & HAS_GROUP_OPACITY);
    if (blends && parser->flags & HAS_LAYER_OPACITY)
        layer.opacity = scale_alpha(layer.opacity, opacity);
    parser->groups[level] = layer;
    parser->open_groups = level + layer.is_group;
    APPEND(parser, parser->layers, parser->file->layer_count) = layer;
    return !layer.is_visible || check_drawable(kind, blends ? blend_mode : 0, name, error);
}

static uint64_t cel_key(size_t frame, int layer)
{
    return (uint64_t)frame << 16 | (uint64_t)layer;
}

/* A link to a cel that was dropped for being empty is empty too. */
static bool read_link(const AsepriteParser *parser, Reader *chunk, ArtCel *cel, Error *error)
{
    size_t frame = reader_u16(chunk);
    if (frame >= parser->frame)
        return FAIL(error, EDAMAGED, "a cel is linked to frame %zu, which is not before it",
                    frame + 1);
    const ArtCel *original = map_get(parser->originals, cel_key(frame, cel->layer));
    if (original) {
        cel->box.width = original->box.width;
        cel->box.height = original->box.height;
        cel->pixels = original->pixels;
        cel->is_compressed = original->is_compressed;
    }
    return true;
}

static bool read_image(const AsepriteParser *parser, Reader *chunk, unsigned kind, ArtCel *cel,
                       Error *error)
{
    if (kind > CEL_COMPRESSED)
        return FAIL(error, EDAMAGED, "a cel of the kind %u lies in a layer of pixels", kind);
    cel->box.width = reader_u16(chunk);
    cel->box.height = reader_u16(chunk);
    cel->is_compressed = kind == CEL_COMPRESSED;
    cel->pixels = reader_bytes(
        chunk, cel->is_compressed ? reader_left(chunk) : rect_area(cel->box) * parser->art->depth);
    return true;
}

static bool read_cel(AsepriteParser *parser, Reader *chunk, Error *error)
{
    ArtCel cel = {.layer = reader_u16(chunk)};
    cel.box.x = reader_i16(chunk) - parser->width / 2;
    cel.box.y = reader_i16(chunk) - parser->height / 2;
    unsigned opacity = reader_u8(chunk), kind = reader_u16(chunk);
    cel.z_index = reader_i16(chunk);
    reader_take(chunk, 5);
    if ((size_t)cel.layer >= parser->file->layer_count)
        return FAIL(error, EDAMAGED, "a cel lies in layer %d, and there are %zu", cel.layer,
                    parser->file->layer_count);
    const AsepriteLayer *layer = &parser->layers[cel.layer];
    if (!layer->is_visible || layer->is_group)
        return true;
    cel.is_background = layer->is_background;
    cel.opacity = layer->is_background ? 255 : scale_alpha(opacity, layer->opacity);
    if (!(kind == CEL_LINKED ? read_link(parser, chunk, &cel, error)
                             : read_image(parser, chunk, kind, &cel, error)))
        return false;
    if (rect_is_empty(cel.box))
        return true;
    ArtCel *kept = object_alloc(parser, 1, sizeof cel);
    *kept = cel;
    map_put(parser->originals, cel_key(parser->frame, cel.layer), kept);
    APPEND(parser->file, parser->art->cels, parser->art->cel_count) = cel;
    return true;
}

static void set_colour(AsepriteParser *parser, size_t index, Colour colour)
{
    if (index >= PALETTE_INDEXED_MAX)
        return;
    if (parser->table_is_in_use) {
        ColourTable *copy = object_alloc(parser->file, 1, sizeof *copy);
        *copy = *parser->table;
        parser->table = copy;
        parser->table_is_in_use = false;
    }
    parser->table->colours[index] = colour;
    parser->table->count = MAX(parser->table->count, index + 1);
}

static bool read_palette(AsepriteParser *parser, Reader *chunk, Error *error)
{
    (void)error;
    parser->has_new_palette = true;
    reader_take(chunk, 4);
    size_t first = reader_u32(chunk), last = reader_u32(chunk);
    reader_take(chunk, 8);
    for (size_t index = first; index <= last && !chunk->failed; index++) {
        bool has_name = reader_u16(chunk) & 1;
        Colour colour = read_rgb(chunk);
        colour.a = reader_u8(chunk);
        if (has_name)
            read_text(chunk);
        set_colour(parser, index, colour);
    }
    return true;
}

static bool read_old_palette(AsepriteParser *parser, Reader *chunk, Error *error)
{
    (void)error;
    size_t index = 0, runs = parser->has_new_palette ? 0 : reader_u16(chunk);
    for (; runs && !chunk->failed; runs--) {
        index += reader_u8(chunk);
        size_t count = reader_u8(chunk);
        for (size_t end = index + (count ? count : PALETTE_INDEXED_MAX); index < end; index++)
            set_colour(parser, index, read_rgb(chunk));
    }
    return true;
}

static bool read_tags(AsepriteParser *parser, Reader *chunk, Error *error)
{
    Aseprite *file = parser->file;
    size_t count = reader_u16(chunk);
    reader_take(chunk, 8);
    for (; count && !chunk->failed; count--) {
        size_t first = reader_u16(chunk), last = reader_u16(chunk);
        unsigned direction = reader_u8(chunk), repeats = reader_u16(chunk);
        reader_take(chunk, 10);
        const char *name = object_adopt(file, printable(read_text(chunk)));
        if (first > last || last >= file->frame_count)
            return FAIL(error, EDAMAGED, "the tag \"%.60s\" has frames %zu to %zu, of %zu", name,
                        first + 1, last + 1, file->frame_count);
        APPEND(file, file->tags, file->tag_count) =
            (AsepriteTag){name, first, last - first + 1, !direction && repeats <= 1};
    }
    return true;
}

static bool read_chunk(AsepriteParser *parser, Reader chunk, Error *error)
{
    static const struct {
        unsigned type;
        bool (*read)(AsepriteParser *parser, Reader *chunk, Error *error);
    } readers[] = {{CHUNK_CEL, read_cel},
                   {CHUNK_LAYER, read_layer},
                   {CHUNK_PALETTE, read_palette},
                   {CHUNK_OLD_PALETTE, read_old_palette},
                   {CHUNK_TAGS, read_tags}};
    size_t start = chunk.at - 4;
    unsigned type = reader_u16(&chunk);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i].type != type)
            continue;
        bool is_sound = readers[i].read(parser, &chunk, error);
        if (chunk.failed)
            return FAIL(error, EDAMAGED, "offset %zu: a chunk is too short for what it holds",
                        start);
        if (!is_sound && error->code == EDAMAGED)
            error_prefix(error, "offset %zu", start);
        return is_sound;
    }
    return true;
}

/* Frames */

static int compare_depths(const void *one, const void *other)
{
    const ArtCel *a = one, *b = other;
    int apart = (a->layer + a->z_index) - (b->layer + b->z_index);
    return apart ? apart : a->z_index - b->z_index;
}

static bool finish_frame(AsepriteParser *parser, ArtFrame *frame, Error *error)
{
    frame->cel_count = parser->art->cel_count - frame->first_cel;
    frame->table = parser->table;
    parser->table_is_in_use = true;
    if (!frame->cel_count)
        return true;
    ArtCel *cels = &parser->art->cels[frame->first_cel];
    qsort(cels, frame->cel_count, sizeof *cels, compare_depths);
    uint64_t pixels = 0;
    for (size_t i = 0; i < frame->cel_count; i++) {
        frame->box = rect_union(frame->box, cels[i].box);
        pixels += rect_area(cels[i].box);
    }
    parser->pixels += MAX(pixels, rect_area(frame->box));
    return parser->pixels <= LIMIT_ASEPRITE_PIXELS ||
           FAIL(error, EFBIG, "its cels up to frame %zu pass the limit of 512 million pixels",
                parser->frame + 1);
}

/* The proof has shown that its chunks fit. */
static bool read_frame(AsepriteParser *parser, Reader reader, Error *error)
{
    ArtFrame *frame = &parser->art->frames[parser->frame];
    unsigned *milliseconds = &parser->file->milliseconds[parser->frame];
    frame->first_cel = parser->art->cel_count;
    for (size_t left = read_frame_header(&reader, milliseconds); left; left--)
        if (!read_chunk(parser, take_sized(&reader, CHUNK_HEADER_SIZE), error))
            return false;
    if (!*milliseconds)
        *milliseconds = parser->default_ms;
    return finish_frame(parser, frame, error);
}

static bool read_header(AsepriteParser *parser, Bytes bytes, Error *error)
{
    Reader reader = reader_at(bytes, 0);
    size_t size = reader_u32(&reader);
    if (aseprite_prove(bytes) == PROOF_CUT_SHORT)
        return FAIL(error, EINVAL, "offset %zu: the Aseprite file is cut short", bytes.size);
    if (reader_u16(&reader) != FILE_MAGIC)
        return FAIL(error, EINVAL, "offset 4: not an Aseprite file");
    if (size != bytes.size)
        return FAIL(error, EDAMAGED, "offset 0: it should have %zu bytes, and has %zu", size,
                    bytes.size);
    size_t count = parser->file->frame_count = reader_u16(&reader);
    parser->width = reader_u16(&reader);
    parser->height = reader_u16(&reader);
    unsigned bits = reader_u16(&reader);
    parser->flags = reader_u32(&reader);
    parser->default_ms = reader_u16(&reader);
    reader_take(&reader, 8);
    parser->art->transparent = reader_u8(&reader);
    parser->art->depth = bits / 8;
    if (bits != 8 && bits != 16 && bits != 32)
        return FAIL(error, EDAMAGED, "offset 12: no Aseprite file has %u bits a pixel", bits);
    if (!count)
        return FAIL(error, EDAMAGED, "offset 6: it has no frames");
    return count <= LIMIT_ASEPRITE_FRAMES ||
           FAIL(error, EFBIG, "its %zu frames are over the limit of %d", count,
                LIMIT_ASEPRITE_FRAMES);
}

Aseprite *aseprite_read(Bytes bytes, Error *error)
{
    SCOPED Aseprite *file = NEW(Aseprite);
    SCOPED AsepriteParser *parser = NEW(AsepriteParser);
    parser->file = file;
    parser->art = file->art = object_alloc(file, 1, sizeof *file->art);
    parser->table = object_alloc(file, 1, sizeof *parser->table);
    parser->originals = object_adopt(parser, map_new());
    if (!read_header(parser, bytes, error))
        return NULL;
    file->milliseconds = object_alloc(file, file->frame_count, sizeof *file->milliseconds);
    file->art->frames = object_alloc(file, file->frame_count, sizeof *file->art->frames);
    Reader reader = reader_at(bytes, HEADER_SIZE);
    for (; parser->frame < file->frame_count; parser->frame++)
        if (!read_frame(parser, take_sized(&reader, FRAME_HEADER_SIZE), error))
            return NULL;
    return hold(file);
}
