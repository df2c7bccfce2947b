#include "creaturefs/image/sprite.h"

Frame sprite_next_frame(const Sprite *sprite)
{
    const Frame plain = {.palette = sprite->palette};
    if (!sprite->frame_count)
        return plain;
    Frame next = {.palette = sprite->frames->palette, .flags = UINT8_MAX};
    for (size_t i = 0; i < sprite->frame_count; i++) {
        if (next.palette == plain.palette || sprite->frames[i].palette != next.palette)
            return plain;
        next.flags &= sprite->frames[i].flags;
    }
    return next;
}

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
