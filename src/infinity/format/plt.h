/* PLT: a paper doll, each pixel of which is a shade of one material. */
#pragma once

#include "creaturefs/image/bitmap.h"

#define PLT_SIGNATURE "PLT V1  "
#define PLT_MATERIALS 7
#define PLT_SHADES 256

/* A decoded pixel is material * PLT_SHADES + shade, with 0 the darkest, or one of these. */
#define PLT_TRANSPARENT (PLT_SHADES - 1)
#define PLT_SHADOW (PLT_MATERIALS * PLT_SHADES)

/* Borrows the file's bytes. */
typedef struct {
    Bytes bytes;
    Rect box; /* the file has no ground point, so it is the middle */
} Plt;

bool plt_read(Bytes bytes, Plt *plt, Error *error);
void plt_decode(const Plt *plt, Pixel *pixels);
/* A new picture must fit the file's box. */
bool plt_check_picture(const Plt *plt, const Bitmap *picture, Error *error);
/* The file with a new picture. Pixels that are as before keep their bytes. */
Blob *plt_write(const Plt *plt, const Bitmap *picture, Error *error);
/* All transparent. */
Blob *plt_blank(int width, int height);
