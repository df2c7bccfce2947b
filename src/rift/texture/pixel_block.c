#include "pixel_block.h"

#include "rift/format/nif_texturing.h"

#define PERSISTENT "NiPersistentSrcTextureRendererData"

enum { KIND_RGB, KIND_RGBA, KIND_INDEXED, KIND_INDEXED_ALPHA, KIND_DXT1, KIND_DXT3, KIND_DXT5 };

bool is_pixel_block(const Nif *nif, int32_t block)
{
    return nif_is(nif, block, "NiPixelData") || nif_is(nif, block, PERSISTENT);
}

static int32_t first_root(const Nif *nif)
{
    Reader roots = reader_at(nif->roots, 0);
    return reader_i32(&roots);
}

bool is_pixel_file(Bytes bytes)
{
    Error ignored;
    SCOPED Nif *nif = nif_read(bytes, &ignored);
    return nif && is_pixel_block(nif, first_root(nif));
}

static void find_masks(const NifPixels *pixels, StoredPixels *stored)
{
    unsigned shift = 0;
    for (size_t i = 0; i < PIXEL_CHANNELS; shift += pixels->channels[i++].bits) {
        uint32_t meaning = pixels->channels[i].meaning, bits = pixels->channels[i].bits;
        if (meaning < COUNT_OF(stored->masks) && shift + bits <= 32)
            stored->masks[meaning] = (uint32_t)(((1ULL << bits) - 1) << shift);
    }
}

static bool find_palette(const Nif *nif, int32_t block, StoredPixels *stored, Error *error)
{
    Reader reader = nif_open(nif, block);
    bool has_alpha = reader_u8(&reader);
    Reader colours = nif_list(&reader, sizeof(Colour));
    stored->palette = reader_bytes(&colours, reader_left(&colours));
    const uint32_t masks[] = {0xFF, 0xFF00, 0xFF0000, has_alpha ? 0xFF000000 : 0};
    memcpy(stored->masks, masks, sizeof masks);
    return (nif_is(nif, block, "NiPalette") && stored->palette.size) ||
           FAIL(error, EDAMAGED, "it refers to block %d, which is no palette", block);
}

static Texture *texture_of_pixels(const Nif *nif, const NifPixels *pixels, Error *error)
{
    static const DxtKind compressions[] = {
        [KIND_DXT1] = DXT1, [KIND_DXT3] = DXT3, [KIND_DXT5] = DXT5};
    if (pixels->kind >= COUNT_OF(compressions))
        return FAIL_NULL(error, ENOTSUP, "pixels of kind %u are not read", pixels->kind);
    StoredPixels stored = {pixels->width, pixels->height, compressions[pixels->kind],
                           pixels->bytes_per_pixel, .data = pixels->data};
    if (pixels->kind <= KIND_RGBA)
        find_masks(pixels, &stored);
    else if (!stored.compression && !find_palette(nif, pixels->palette, &stored, error))
        return NULL;
    return texture_new(stored, error);
}

Texture *pixel_block_read(const Nif *nif, int32_t block, Error *error)
{
    Reader reader = nif_open(nif, block);
    NifPixels pixels = nif_read_pixels(nif, &reader, nif_is(nif, block, PERSISTENT));
    if (!nif_check(nif, block, &reader, error))
        return NULL;
    Texture *texture = texture_of_pixels(nif, &pixels, error);
    if (!texture)
        nif_blame(nif, block, error);
    return texture;
}

Texture *pixel_file_read(Bytes bytes, Error *error)
{
    SCOPED Nif *nif = nif_read(bytes, error);
    if (!nif)
        return NULL;
    int32_t root = first_root(nif);
    if (!is_pixel_block(nif, root))
        return FAIL_NULL(error, ENOTSUP, "its root is no block of pixels");
    return pixel_block_read(nif, root, error);
}
