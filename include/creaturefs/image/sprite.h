/* The sprite interface: a pool of frames that can be decoded and, mostly, replaced. */
#pragma once

#include "creaturefs/image/bitmap.h"

typedef struct Sprite Sprite;
typedef struct SpriteEdits SpriteEdits; /* see sprite_patch.h */

typedef struct {
    Rect box;               /* has passed rect_check; empty if there is nothing to show */
    const Palette *palette; /* NULL for true colour */
    uint8_t flags;          /* the format's own, such as an ICN's */
} Frame;

/* The numbers of existing frames, in playing order. */
typedef struct {
    const uint16_t *frames;
    size_t count;
} FrameList;

typedef struct {
    Pixel index;
    Colour colour;
} ColourEdit;

/* Whatever a kind has no use for is NULL or 0. */
typedef struct {
    /* Draws into a transparent bitmap with the frame's box, which is not empty. */
    bool (*decode)(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error);
    /* The bytes of the resource with the edits; what they leave alone keeps its stored bytes. It
     * depends on the file alone, since a journal is replayed without the rest of the game. Without
     * it the sprite is read only. */
    Blob *(*rebuild)(const Sprite *sprite, const SpriteEdits *edits, Error *error);
    /* Whether `rebuild` would take the edits. It is asked at the save, since the rebuild comes
     * later, and is only needed for what the limits below do not cover. */
    bool (*check)(const Sprite *sprite, const SpriteEdits *edits, Error *error);
    /* Adds to a painted frame what the game needs and an artist does not draw, such as an outline.
     * `was` is what the user started from, or NULL for a new frame. The sprite may be patched. */
    Bitmap *(*complete)(const Sprite *sprite, const Bitmap *was, const Bitmap *now);
    /* Adds to a patch what gives a frame these flags, with any pixels that they call for. */
    bool (*set_flags)(const Sprite *sprite, size_t frame, uint8_t flags, Blob *patch, Error *error);
    size_t most_frames, most_cycles;
    /* `decode` takes long. It reads nothing but the sprite and changes nothing of it, since it is
     * called on several threads at once. */
    bool is_slow;
    bool owns_palette; /* its colours can be edited */
    /* Told to a user who saves a frame where there is no `rebuild`. */
    const char *why_read_only;
} SpriteKind;

/* An immutable object, which owns or has adopted all that it points to. */
struct Sprite {
    const SpriteKind *kind;
    Frame *frames;
    size_t frame_count;
    FrameList *cycles; /* where the file itself lists animations */
    size_t cycle_count;
    const Palette *palette; /* for palette.gpl and for new frames; NULL for true colour */
    const Palette *natural; /* stands in for `palette` in previews; NULL if they look the same */
    bool palette_is_stock;  /* a new file: its first pictures bring the palette */
    const void *detail;     /* the format's own */
    const Sprite *stored;   /* what a patched sprite was made from (sprite_patch.h), else NULL */
};

/* The sprite whose `kind` and `detail` are the format's. */
static inline const Sprite *sprite_stored(const Sprite *sprite)
{
    return sprite->stored ? sprite->stored : sprite;
}

/* The palette and flags of a frame that is added. Where all frames are of one kind that has a
 * palette of its own, such as monochrome, it is of that kind too. */
Frame sprite_next_frame(const Sprite *sprite);
Bitmap *sprite_decode(const Sprite *sprite, size_t frame, Error *error);
/* Decodes every frame. */
bool sprite_check(const Sprite *sprite, Error *error);
