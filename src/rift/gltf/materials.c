#include "materials.h"

#include "creaturefs/image/png.h"
#include "rift/draw/paint.h"

#define GAMMA 2.2F

enum { WRAP_CLAMP = 33071, WRAP_REPEAT = 10497 };

struct Materials {
    Glb *glb;
    Cache *cache;
    Map *images; /* the index of each, by its texture's digest */
};

Materials *materials_new(Glb *glb, Cache *cache)
{
    Materials *materials = NEW(Materials);
    *materials = (Materials){glb, cache, object_adopt(materials, map_new())};
    return materials;
}

static void *build_png(const void *texture, Error *error)
{
    SCOPED Texels *texels = texture_decode(texture);
    return png_pack(texels->colours, texels->width, texels->height, error);
}

/* Finds or adds the image, and returns its index. Borrowed. */
static const json_int_t *image_of(Materials *materials, const Mesh *mesh, Error *error)
{
    static const CacheType pngs = {.build = build_png};
    uint64_t digest = mesh->texture->digest;
    json_int_t *index = map_get(materials->images, digest);
    if (index)
        return index;
    SCOPED Blob *png = cache_obtain(materials->cache, &pngs, digest, mesh->texture, error);
    if (!png)
        return NULL;
    json_t *image = json_pack("{sosIss}", "name", json_of_text(mesh->surface.maps[mesh->worn].name),
                              "bufferView", glb_add_bytes(materials->glb, bytes_of(png)),
                              "mimeType", "image/png");
    index = object_alloc(materials, 1, sizeof *index);
    *index = json_push(materials->glb->document, "images", image);
    map_put(materials->images, digest, index);
    return index;
}

static void set_texture(json_t *document, json_t *material, const Mesh *mesh, const Paint *paint,
                        json_int_t image)
{
    json_t *sampler = json_pack("{sisi}", "wrapS", paint->repeats[0] ? WRAP_REPEAT : WRAP_CLAMP,
                                "wrapT", paint->repeats[1] ? WRAP_REPEAT : WRAP_CLAMP);
    json_t *texture =
        json_pack("{sIsI}", "source", image, "sampler", json_push(document, "samplers", sampler));
    json_object_set_new(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture",
                        json_pack("{sI}", "index", json_push(document, "textures", texture)));
    if (!paint->least_alpha)
        return;
    json_object_set_new(material, "alphaMode",
                        json_string(mesh->surface.blends ? "BLEND" : "MASK"));
    if (!mesh->surface.blends)
        json_object_set_new(material, "alphaCutoff",
                            json_real((paint->least_alpha - 0.5) / UINT8_MAX));
}

static void set_colour(json_t *material, Colour colour)
{
    float linear[4] = {colour.r, colour.g, colour.b, colour.a};
    for (size_t i = 0; i < COUNT_OF(linear); i++)
        linear[i] = powf(linear[i] / UINT8_MAX, GAMMA);
    json_object_set_new(json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor",
                        json_of_floats(linear, COUNT_OF(linear)));
}

bool materials_add(Materials *materials, const RiftModel *model, const Mesh *mesh,
                   json_int_t *index, Error *error)
{
    const Surface *surface = &mesh->surface;
    Bytes name = surface->material.size ? surface->material : model->nodes[mesh->node].name;
    json_t *material = json_pack("{sos{sf}sb}", "name", json_of_text(name), "pbrMetallicRoughness",
                                 "metallicFactor", 0.0, "doubleSided", 1);
    *index = json_push(materials->glb->document, "materials", material);
    if (surface->scrolls)
        json_object_set_new(
            material, "extras",
            json_pack("{so}", "tex0ScrollRate", json_of_floats(surface->scroll_rate, 2)));
    Paint paint = paint_of(model, (size_t)(mesh - model->meshes));
    if (!paint.texture) {
        set_colour(material, paint.colour);
        return true;
    }
    const json_int_t *image = image_of(materials, mesh, error);
    if (!image)
        return false;
    set_texture(materials->glb->document, material, mesh, &paint, *image);
    return true;
}
