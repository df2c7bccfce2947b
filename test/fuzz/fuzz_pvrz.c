/* PVRZ, as given and also as the texture inside one, which zlib's checksum would shield.
 * Seeds: files/infinity/MOS0001.PVRZ */
#include "support.h"

#include "creaturefs/base/deflate.h"
#include "infinity/format/pvrz.h"

static void draw_corners(Bytes bytes)
{
    Error error;
    SCOPED Pvrz *texture = pvrz_read(bytes, &error);
    if (!texture)
        return;
    SCOPED Bitmap *bitmap = bitmap_new((Rect){-5, -5, 20, 20}, NULL);
    pvrz_draw(texture, (Rect){1, 2, 30, 30}, bitmap, -7, -6);
    Rect last = {MAX(texture->width - 9, 0), MAX(texture->height - 9, 0), 30, 30};
    pvrz_draw(texture, last, bitmap, 0, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    draw_corners((Bytes){data, size});
    SCOPED Blob *wrapped = blob_new();
    blob_u32(wrapped, size);
    deflate_append(wrapped, (Bytes){data, size}, 0);
    draw_corners(bytes_of(wrapped));
    return 0;
}
