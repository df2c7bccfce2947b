/* Edits to a sprite file, kept apart from it so that any number of them cost one rebuild.
 *
 * A patch is a run of records, of which a later one overrides an earlier, so patches compose by
 * being joined. A patch on a file with no frames makes a sprite file from nothing. */
#pragma once

#include "creaturefs/image/sprite.h"

/* Writing a patch. A frame one past the last is added. A cycle may lie further out, and those that
 * it skips are empty. */

/* The bitmap has passed rect_check, and may be empty. */
void patch_set_frame(Blob *patch, size_t frame, const Bitmap *bitmap);
/* The same with the pixels of `single`, a patch that sets one frame and nothing else. */
void patch_copy_frame(Blob *patch, size_t frame, const Blob *single);
Rect patch_frame_box(const Blob *single);
void patch_set_flags(Blob *patch, size_t frame, uint8_t flags);
void patch_set_cycle(Blob *patch, size_t cycle, const uint32_t *frames, size_t count);
void patch_set_colour(Blob *patch, ColourEdit edit);
/* Drops the frames from this number on, which is not 0, and takes them out of the cycles. */
void patch_drop_frames(Blob *patch, size_t first);

/* Reading one, for a format's `rebuild`. */

typedef struct {
    bool has_pixels, has_flags;
    uint8_t flags;
    Rect box;
    size_t offset, size; /* of its pixels in the patch */
} FrameEdit;

typedef struct {
    bool is_set;
    FrameList list;
} CycleEdit;

/* An object: a patch as it applies to one sprite. Every number in it has been checked. */
struct SpriteEdits {
    FrameEdit *frames; /* one for each frame that the sprite has afterwards */
    CycleEdit *cycles; /* and one for each cycle */
    ColourEdit *colours;
    size_t frame_count, cycle_count, colour_count;
    bool has_flags;
    const Sprite *sprite;
    const Blob *patch;
};

/* Holds both. Only the first `size` bytes of the patch count, and it may grow beyond them. */
SpriteEdits *sprite_edits_read(const Sprite *sprite, const Blob *patch, size_t size, Error *error);
/* For a frame that `has_pixels`. */
Bitmap *sprite_edits_frame(const SpriteEdits *edits, size_t frame, Error *error);

/* Applying one. */

/* The bytes of the sprite's file with the patch. */
Blob *sprite_rebuild(const Sprite *sprite, Bytes patch, Error *error);
/* The frames and cycles that the rebuilt sprite would have, at no cost in pixels. Its colours and
 * flags are the old ones, and it has none of the format's `detail`. */
Sprite *sprite_patched(const SpriteEdits *edits);
/* The stretch of the patch that holds a frame's pixels; NULL data if they are the file's own. */
Bytes sprite_patched_pixels(const Sprite *sprite, size_t frame);
