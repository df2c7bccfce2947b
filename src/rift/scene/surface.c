#include "surface.h"

#include "creaturefs/base/text.h"
#include "rift/format/geometry.h"
#include "rift/format/naming.h"
#include "rift/format/nif_texturing.h"
#include "rift/texture/pixel_block.h"

#define HALF_ALPHA 128
#define LONGEST_PATH 255

enum { ALPHA_BLENDS = 1, ALPHA_TESTS = 1 << 9, ALPHA_TEST_SHIFT = 10 };

enum { TEST_GREATER = 4, TEST_AT_LEAST = 6 };

/* What RIFT's meshes say in their extra data. */
typedef struct {
    bool names_map, cuts_out;
    uint32_t map; /* a place among the shader maps */
} ShaderSettings;

typedef struct {
    const Texture *texture;
    const Error *fault;
} Embedded;

void properties_update(Properties *properties, const Nif *nif, Reader blocks)
{
    while (reader_left(&blocks)) {
        int32_t block = reader_i32(&blocks);
        if (nif_is(nif, block, "NiTexturingProperty"))
            properties->texturing = block;
        else if (nif_is(nif, block, "NiMaterialProperty"))
            properties->material = block;
        else if (nif_is(nif, block, "NiAlphaProperty"))
            properties->alpha = block;
    }
}

/* If it is, `value` stands after its name. */
static bool is_extra(const Nif *nif, int32_t block, const char *type, const char *name,
                     Reader *value)
{
    *value = nif_open(nif, block);
    return nif_is(nif, block, type) && bytes_equal(nif_string(nif, value), bytes_of_text(name));
}

static void read_scroll_rate(Reader rates, Surface *surface)
{
    surface->scroll_rate[0] = reader_f32(&rates);
    surface->scroll_rate[1] = reader_f32(&rates);
    surface->scrolls =
        !rates.failed && is_usable(surface->scroll_rate[0]) && is_usable(surface->scroll_rate[1]);
}

static ShaderSettings read_extras(const Nif *nif, Reader extras, Surface *surface)
{
    ShaderSettings settings = {0};
    while (reader_left(&extras)) {
        int32_t block = reader_i32(&extras);
        Reader value;
        if (is_extra(nif, block, "NiFloatsExtraData", "tex0ScrollRate", &value)) {
            read_scroll_rate(nif_list(&value, 4), surface);
        } else if (is_extra(nif, block, "NiBooleanExtraData", "doAlphaTest", &value)) {
            settings.cuts_out = reader_u8(&value);
        } else if (is_extra(nif, block, "NiIntegerExtraData", "diffuseTexture", &value) ||
                   (!settings.names_map &&
                    is_extra(nif, block, "NiIntegerExtraData", "diffuseTextureXZ", &value))) {
            settings.map = reader_u32(&value);
            settings.names_map = true;
        }
    }
    return settings;
}

static const Error *keep_fault(SurfaceReader *surfaces, const Error *fault)
{
    return memcpy(object_alloc(surfaces->owner, 1, sizeof *fault), fault, sizeof *fault);
}

static Embedded read_embedded(SurfaceReader *surfaces, int32_t block)
{
    Embedded *embedded = map_get(surfaces->embedded, (uint32_t)block);
    if (embedded)
        return *embedded;
    embedded = object_alloc(surfaces->embedded, 1, sizeof *embedded);
    map_put(surfaces->embedded, (uint32_t)block, embedded);
    Error fault;
    embedded->texture =
        object_adopt(surfaces->owner, pixel_block_read(surfaces->nif, block, &fault));
    if (!embedded->texture)
        embedded->fault = keep_fault(surfaces, &fault);
    return *embedded;
}

static SurfaceMap read_map(SurfaceReader *surfaces, NifMap stored)
{
    const Nif *nif = surfaces->nif;
    if (!nif_is(nif, stored.source, "NiSourceTexture"))
        return (SurfaceMap){0};
    Reader reader = nif_open(nif, stored.source);
    nif_skip_head(nif, &reader);
    bool is_external = reader_u8(&reader);
    Bytes path = nif_string(nif, &reader);
    if (path.size > LONGEST_PATH)
        path = (Bytes){path.data + path.size - LONGEST_PATH, LONGEST_PATH};
    int32_t pixels = reader_i32(&reader);
    SurfaceMap map = {base_of_path(path), .uv_set = stored.uv_set,
                      .repeats = {stored.repeats[0], stored.repeats[1]}};
    Error fault;
    if (!nif_check(nif, stored.source, &reader, &fault)) {
        map.fault = keep_fault(surfaces, &fault);
    } else if (!is_external && is_pixel_block(nif, pixels)) {
        Embedded embedded = read_embedded(surfaces, pixels);
        map.embedded = embedded.texture;
        map.fault = embedded.fault;
    }
    return map;
}

static void read_maps(SurfaceReader *surfaces, int32_t block, ShaderSettings settings,
                      SurfaceMap *maps)
{
    Reader reader = nif_open(surfaces->nif, block);
    NifTexturing texturing;
    nif_read_texturing(surfaces->nif, &reader, &texturing);
    Error fault;
    if (!nif_check(surfaces->nif, block, &reader, &fault)) {
        maps[MAP_BASE].fault = keep_fault(surfaces, &fault);
        return;
    }
    if (settings.names_map && settings.map < texturing.shader_map_count)
        maps[MAP_SHADER] = read_map(surfaces, texturing.shader_maps[settings.map]);
    maps[MAP_BASE] = read_map(surfaces, texturing.base);
    maps[MAP_DECAL] = read_map(surfaces, texturing.decal);
}

static uint8_t level_of(float share)
{
    return share > 0 ? (uint8_t)lroundf(fminf(share, 1) * UINT8_MAX) : 0;
}

static Colour read_colour(const Nif *nif, int32_t block)
{
    Reader reader = nif_open(nif, block);
    nif_skip_head(nif, &reader);
    read_vector(&reader); /* ambient */
    Vector diffuse = read_vector(&reader);
    if (reader.failed)
        return (Colour){0};
    return (Colour){level_of(diffuse.x), level_of(diffuse.y), level_of(diffuse.z), UINT8_MAX};
}

/* Nearly every real mesh asks for blending, solid bodies too, so that is taken for a cut-out. */
static uint8_t read_least_alpha(const Nif *nif, int32_t block)
{
    Reader reader = nif_open(nif, block);
    nif_skip_head(nif, &reader);
    unsigned flags = reader_u16(&reader), threshold = reader_u8(&reader);
    unsigned test = flags >> ALPHA_TEST_SHIFT & 7, least = flags & ALPHA_BLENDS ? HALF_ALPHA : 0;
    if (flags & ALPHA_TESTS && (test == TEST_GREATER || test == TEST_AT_LEAST))
        least = MAX(least, threshold + (test == TEST_GREATER));
    return (uint8_t)MIN(least, UINT8_MAX);
}

Surface surface_read(SurfaceReader *surfaces, Properties properties, Reader extras)
{
    const Nif *nif = surfaces->nif;
    Surface surface = {.material = bytes_of_text(""),
                       .colour = read_colour(nif, properties.material)};
    ShaderSettings settings = read_extras(nif, extras, &surface);
    if (properties.texturing >= 0)
        read_maps(surfaces, properties.texturing, settings, surface.maps);
    /* RIFT's alphaTestRef is not read, since it is not known which way it counts. */
    if (settings.cuts_out)
        surface.least_alpha = HALF_ALPHA;
    else if (!settings.names_map)
        surface.least_alpha = read_least_alpha(nif, properties.alpha);
    return surface;
}

void surface_name_material(Surface *surface, Bytes name)
{
    surface->material = name;
    SCOPED char *text = text_copy(name);
    surface->blends = !surface->least_alpha && strcasestr(text, "alpha");
    if (surface->blends)
        surface->least_alpha = HALF_ALPHA;
}
