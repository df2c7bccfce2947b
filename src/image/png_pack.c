/* A compressed PNG, for a picture that goes inside another file. */
#include "creaturefs/image/png.h"

#include <spng.h>

#define ZLIB_LEVEL 1

static int append(spng_ctx *encoder, void *blob, void *data, size_t size)
{
    (void)encoder;
    blob_append(blob, data, size);
    return 0;
}

Blob *png_pack(const Colour *colours, int width, int height, Error *error)
{
    SCOPED Blob *png = blob_new();
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {.width = (uint32_t)width,
                               .height = (uint32_t)height,
                               .bit_depth = 8,
                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    /* A failure of one of these shows when the picture is encoded. */
    spng_set_png_stream(encoder, append, png);
    spng_set_ihdr(encoder, &header);
    spng_set_option(encoder, SPNG_IMG_COMPRESSION_LEVEL, ZLIB_LEVEL);
    spng_set_option(encoder, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    int fault = spng_encode_image(encoder, colours, sizeof *colours * header.width * header.height,
                                  SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(encoder);
    if (fault)
        return FAIL_NULL(error, EIO, "cannot make a PNG: %s", spng_strerror(fault));
    return hold(png);
}
