/* Seeds: files/heroes2/RANG_MSL.ICN files/heroes2/RANGER.ICN */
#include "support.h"

#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/gif.h"
#include "creaturefs/image/png.h"
#include "creaturefs/image/sprite_patch.h"

#include <stdlib.h>

/* Larger frames only make a run slow. */
#define MOST_PIXELS 100000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Blob *content = blob_copy((Bytes){data, size});
    SCOPED Palette *palette = icn_palette(NULL);
    SCOPED Sprite *sprite = icn_open(content, palette, &error);
    for (size_t frame = 0; sprite && frame < MIN(sprite->frame_count, 4); frame++) {
        Rect box = sprite->frames[frame].box, canvas = rect_union(box, (Rect){-1, -1, 2, 2});
        SCOPED Bitmap *was =
            rect_area(canvas) <= MOST_PIXELS ? sprite_decode(sprite, frame, &error) : NULL;
        if (!was)
            continue;
        SCOPED Blob *png = png_write(canvas, was), *gif = gif_begin(canvas);
        gif_add(gif, canvas, was, was->palette, 10);
        gif_end(gif);
        if (png->size != png_size(canvas, box, was->palette) ||
            gif->size != gif_base_size() + gif_frame_size(box))
            abort();
        SCOPED Bitmap *now = bitmap_crop(was);
        bitmap_mirror(now);
        SCOPED Bitmap *whole = sprite->kind->complete(sprite, was, now);
        SCOPED Blob *patch = blob_new();
        patch_set_frame(patch, frame, whole);
        SCOPED Blob *rebuilt = sprite_rebuild(sprite, bytes_of(patch), &error);
        SCOPED Sprite *again = rebuilt ? icn_open(rebuilt, palette, &error) : NULL;
        SCOPED Bitmap *decoded = again ? sprite_decode(again, frame, &error) : NULL;
        if (rebuilt && !decoded)
            abort();
    }
    return 0;
}
