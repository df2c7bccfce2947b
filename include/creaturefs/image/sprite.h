/* The sprite interface: a pool of frames that can be decoded and, mostly, replaced. */
#pragma once

#include "creaturefs/image/bitmap.h"

typedef struct Sprite Sprite;

typedef struct {
    Rect box;               /* has passed rect_check; empty if there is nothing to show */
    const Palette *palette; /* NULL for true colour */
} Frame;

typedef struct {
    size_t frame;      /* the sprite's frame_count adds one */
    const Bitmap *was; /* what the user started from; NULL for a new frame */
    const Bitmap *now; /* cropped, perhaps to nothing; has passed rect_check */
} FrameEdit;

typedef struct {
    Pixel index;
    Colour colour;
} ColourEdit;

typedef struct {
    /* Draws into a transparent bitmap with the frame's box, which is not empty. */
    bool (*decode)(const Sprite *sprite, size_t frame, Bitmap *bitmap, Error *error);
    /* The bytes of the resource with some frames replaced; the others keep their stored bytes.
     * No frame is named twice. NULL if the sprite is read only. */
    Blob *(*rebuild)(const Sprite *sprite, const FrameEdit *edits, size_t count, Error *error);
    /* The same for palette entries. NULL if the palette is not the sprite's own. */
    Blob *(*recolour)(const Sprite *sprite, const ColourEdit *edits, size_t count, Error *error);
    /* Told to a user who saves a frame where there is no `rebuild`. */
    const char *why_read_only;
} SpriteKind;

/* An immutable object, which owns or has adopted all that it points to. */
struct Sprite {
    const SpriteKind *kind;
    Frame *frames;
    size_t frame_count;
    const Palette *palette; /* for palette.gpl and for new frames; NULL for true colour */
    const Palette *natural; /* stands in for `palette` in previews; NULL if they look the same */
    bool palette_is_stock;  /* a new file: its first frame may bring the palette */
    const void *detail;     /* the format's own */
};

Bitmap *sprite_decode(const Sprite *sprite, size_t frame, Error *error);
/* Decodes every frame. */
bool sprite_check(const Sprite *sprite, Error *error);
