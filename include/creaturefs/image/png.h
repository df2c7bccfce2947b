/* PNG: written so that the size follows from geometry alone, and read through libspng. */
#pragma once

#include "creaturefs/base/ini.h"
#include "creaturefs/image/picture.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

/* The bitmap's box must lie within the canvas. It is indexed if the palette is small enough. */
Blob *png_write(Rect canvas, const Bitmap *bitmap);
/* What png_write gives for any bitmap with this box and palette. */
size_t png_size(Rect canvas, Rect box, const Palette *palette);
/* Compressed, and so smaller and slower. The colours run row by row from the top. */
Blob *png_pack(const Colour *colours, int width, int height, Error *error);

Picture *png_read(Bytes bytes, Error *error);
Proof png_prove(Bytes bytes);
