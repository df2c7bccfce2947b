/* Seeds: tree/heroes2/_sprites/BRUTE.ICN/palette.gpl files/heroes2/KB.PAL */
#include "support.h"

#include "creaturefs/heroes2/icn.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Blob *input = blob_copy((Bytes){data, size});
    GplEntry colours[PALETTE_INDEXED_MAX];
    gpl_read(bytes_of(input), colours, COUNT_OF(colours), &error);
    if (kb_pal_check(bytes_of(input), &error)) {
        SCOPED Palette *palette = icn_palette(input);
        drop(gpl_write(palette, "fuzz"));
    }
    return 0;
}
