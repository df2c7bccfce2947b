/* Both versions of BAM: whatever opens must decode, and survive an edit with its other frames.
 * Seeds: files/infinity/MTSK?[DH]*.BAM files/infinity/WQMH0SA.BAM files/infinity/BANNER.BAM */
#include "support.h"

#include "creaturefs/image/sprite_patch.h"
#include "infinity/view/sprites.h"

#include <stdlib.h>
#include <string.h>

#define MOST_PIXELS (1 << 20) /* more would only slow the search */

static Pvrz *small_page(void *context, Name name, Error *error)
{
    (void)context;
    (void)name;
    (void)error;
    Pvrz *page = NEW(Pvrz);
    *page = (Pvrz){30, 18, true, object_alloc(page, 8 * 5, 16)};
    return page;
}

static Sprite *open_small(const Blob *content)
{
    Error error;
    SpriteInputs inputs = {.load_page = small_page};
    SCOPED Sprite *sprite = infinity_sprite(content, &inputs, &error);
    size_t pixels = 0;
    for (size_t i = 0; sprite && i < sprite->frame_count; i++)
        pixels += rect_area(sprite->frames[i].box);
    return pixels <= MOST_PIXELS ? hold(sprite) : NULL;
}

static void compare_frames(const Sprite *before, const Sprite *after, size_t frame)
{
    Error error;
    SCOPED Bitmap *was = sprite_decode(before, frame, &error);
    SCOPED Bitmap *now = sprite_decode(after, frame, &error);
    if (!was || !now || memcmp(&was->box, &now->box, sizeof was->box) != 0 ||
        memcmp(was->pixels, now->pixels, rect_area(was->box) * sizeof(Pixel)) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    SCOPED Blob *content = blob_copy((Bytes){data, size});
    bam_count_cycles(bytes_of(content));
    SCOPED Sprite *sprite = open_small(content);
    if (!sprite || !sprite_check(sprite, &error) || !sprite_bam(sprite) || !sprite->frame_count)
        return 0;
    SCOPED Bitmap *dot = bitmap_new((Rect){-1, -1, 2, 1}, sprite->palette);
    dot->pixels[0] = dot->pixels[1] = data[size - 1];
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, 0, dot);
    SCOPED Blob *rebuilt = sprite_rebuild(sprite, bytes_of(patch), &error);
    if (!rebuilt)
        abort();
    SCOPED Sprite *again = open_small(rebuilt);
    if (again && again->palette->transparent != sprite->palette->transparent)
        abort();
    for (size_t i = 1; again && i < sprite->frame_count; i++)
        compare_frames(sprite, again, i);
    return 0;
}
