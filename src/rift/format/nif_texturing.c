#include "nif_texturing.h"

#define SINCE_PARALLAX NIF_VERSION(20, 2, 0, 5)
#define SINCE_PADDED_SIZE NIF_VERSION(20, 2, 0, 6)
#define SINCE_SRGB NIF_VERSION(20, 3, 0, 4)
#define SINCE_ANISOTROPY NIF_VERSION(20, 5, 0, 4)
#define MOST_SLOTS 64
#define MAP_TRANSFORM_SIZE 32
#define LEVEL_SIZE 12

enum { SLOT_BASE = 0, SLOT_BUMP = 5, SLOT_OLD_DECAL = 6, SLOT_PARALLAX = 7, SLOT_DECAL = 8 };

enum { REPEAT_V = 1, REPEAT_U = 2 };

static const NifMap no_map = {.source = -1};

void nif_skip_head(const Nif *nif, Reader *reader)
{
    nif_string(nif, reader);
    nif_list(reader, 4);
    reader_i32(reader);
}

static NifMap read_map(const Nif *nif, Reader *reader)
{
    NifMap map = {.source = reader_i32(reader)};
    uint32_t repeat;
    if (nif->version <= NIF_LAST_UNPACKED) {
        repeat = reader_u32(reader);
        reader_u32(reader); /* filter */
        map.uv_set = reader_u32(reader);
    } else {
        map.uv_set = reader_u8(reader);
        repeat = reader_u8(reader) >> 4;
    }
    map.repeats[0] = repeat & REPEAT_U;
    map.repeats[1] = repeat & REPEAT_V;
    if (nif->version >= SINCE_ANISOTROPY)
        reader_u16(reader);
    if (reader_u8(reader))
        reader_take(reader, MAP_TRANSFORM_SIZE);
    return map;
}

static size_t read_count(Reader *reader, size_t most)
{
    size_t count = reader_u32(reader);
    reader->failed |= count > most;
    return reader->failed ? 0 : count;
}

static void read_slots(const Nif *nif, Reader *reader, NifTexturing *texturing)
{
    bool has_parallax = nif->version >= SINCE_PARALLAX;
    texturing->base = texturing->decal = no_map;
    for (size_t slot = 0, count = read_count(reader, MOST_SLOTS); slot < count; slot++) {
        if (!reader_u8(reader))
            continue;
        NifMap map = read_map(nif, reader);
        if (slot == SLOT_BASE)
            texturing->base = map;
        else if (slot == (has_parallax ? SLOT_DECAL : SLOT_OLD_DECAL))
            texturing->decal = map;
        else if (slot == SLOT_BUMP)
            reader_take(reader, 6 * sizeof(float));
        else if (slot == SLOT_PARALLAX && has_parallax)
            reader_f32(reader);
    }
}

void nif_read_texturing(const Nif *nif, Reader *reader, NifTexturing *texturing)
{
    nif_skip_head(nif, reader);
    reader_take(reader, nif->version <= NIF_LAST_UNPACKED ? 4 : 2); /* how it is applied */
    read_slots(nif, reader, texturing);
    texturing->shader_map_count = read_count(reader, MOST_SHADER_MAPS);
    for (size_t i = 0; i < texturing->shader_map_count; i++) {
        texturing->shader_maps[i] = no_map;
        if (!reader_u8(reader))
            continue;
        texturing->shader_maps[i] = read_map(nif, reader);
        reader_u32(reader); /* id */
    }
}

NifPixels nif_read_pixels(const Nif *nif, Reader *reader, bool is_persistent)
{
    NifPixels pixels = {.kind = reader_u32(reader)};
    reader_take(reader, nif->version >= SINCE_SRGB ? 15 : 14); /* depth, and hints */
    for (size_t i = 0; i < PIXEL_CHANNELS; i++) {
        pixels.channels[i].meaning = reader_u32(reader);
        reader_u32(reader); /* what kind of number it is */
        pixels.channels[i].bits = reader_u8(reader);
        reader_u8(reader); /* whether it has a sign */
    }
    pixels.palette = reader_i32(reader);
    size_t level_count = reader_u32(reader);
    pixels.bytes_per_pixel = reader_u32(reader);
    Reader levels = reader_at(reader_bytes(reader, level_count * LEVEL_SIZE), 0);
    pixels.width = reader_u32(&levels);
    pixels.height = reader_u32(&levels);
    size_t size = reader_u32(reader);
    if (is_persistent && nif->version >= SINCE_PADDED_SIZE)
        reader_u32(reader);
    size_t faces = reader_u32(reader);
    if (is_persistent)
        reader_u32(reader); /* platform */
    Reader data = reader_at(reader_bytes(reader, size * faces), reader_u32(&levels));
    pixels.data = reader_bytes(&data, reader_left(&data));
    return pixels;
}
