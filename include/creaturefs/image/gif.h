/* Looping GIFs, written so that the size follows from geometry alone. */
#pragma once

#include "creaturefs/image/bitmap.h"

/* Each box must lie within the canvas, which is not empty. Shadows become solid grey, since GIF has
 * no partial alpha. The bitmap is shown in the colours of `look`, or as true colour for NULL. */
Blob *gif_begin(Rect canvas);
void gif_add(Blob *gif, Rect canvas, const Bitmap *bitmap, const Palette *look,
             unsigned centiseconds);
void gif_end(Blob *gif);

/* The whole size is gif_frame_size for each frame, plus gif_base_size. */
size_t gif_base_size(void);
size_t gif_frame_size(Rect box);
