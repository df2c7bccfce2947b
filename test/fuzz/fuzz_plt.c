/* PLT, which must come back byte for byte, and the BMPs that colour it.
 * Seeds: files/infinity/CEFR1INV.PLT */
#include "support.h"

#include "infinity/creature/palettes.h"
#include "infinity/format/plt.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Blob *content = blob_copy((Bytes){data, size});
    SCOPED Picture *ramps = bmp_read(bytes_of(content), &error);
    if (ramps)
        drop(plt_natural_palette(ramps, NULL));
    Plt plt;
    if (!plt_read(bytes_of(content), &plt, &error) || rect_is_empty(plt.box))
        return 0;
    SCOPED Palette *palette = palette_new(1);
    palette->transparent = PLT_TRANSPARENT;
    SCOPED Bitmap *picture = bitmap_new(plt.box, palette);
    plt_decode(&plt, picture->pixels);
    SCOPED Blob *written = plt_write(&plt, picture, &error);
    if (!written || !bytes_equal(bytes_of(written), bytes_of(content)))
        abort();
    return 0;
}
