#include "creaturefs/image/sprite.h"

Bitmap *sprite_decode(const Sprite *sprite, size_t frame, Error *error)
{
    if (frame >= sprite->frame_count)
        return FAIL_NULL(error, EDAMAGED, "frame %zu: there are only %zu", frame,
                         sprite->frame_count);
    SCOPED Bitmap *bitmap = bitmap_new(sprite->frames[frame].box, sprite->frames[frame].palette);
    if (!rect_is_empty(bitmap->box) && !sprite->kind->decode(sprite, frame, bitmap, error))
        return FAIL_IN_NULL(error, "frame %zu", frame);
    return hold(bitmap);
}

bool sprite_check(const Sprite *sprite, Error *error)
{
    for (size_t frame = 0; frame < sprite->frame_count; frame++) {
        SCOPED Bitmap *bitmap = sprite_decode(sprite, frame, error);
        if (!bitmap)
            return false;
    }
    return true;
}
