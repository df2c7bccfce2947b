/* A DDS, or a NIF of pixels: decoded, and sampled as a frame would.
 *
 * Seeds: rift/sentinel_c.dds */
#include "support.h"

#include "rift/draw/paint.h"
#include "rift/texture/dds.h"
#include "rift/texture/pixel_block.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const float places[] = {0, 1, 0.5F, -1e-9F, -7.25F, 1e17F, NAN};
    Error error;
    Bytes bytes = {data, size};
    SCOPED Texture *texture =
        nif_has_header(bytes) ? pixel_file_read(bytes, &error) : dds_read(bytes, &error);
    if (!texture)
        return 0;
    const Texels *smallest = texture->levels[texture->level_count - 1];
    if (smallest->width != 1 || smallest->height != 1)
        abort();
    Paint paint = {.texture = texture, .repeats = {size & 1, size & 2}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        for (size_t j = 0; j < COUNT_OF(places); j++)
            paint_sample(&paint, paint_level(&paint, places[j] / 64), places[i], places[j]);
    return 0;
}
