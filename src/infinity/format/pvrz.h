/* PVRZ: a compressed PVR 3 texture in DXT1 or DXT5. */
#pragma once

#include "creaturefs/image/bitmap.h"
#include "creaturefs/image/dxt.h"

/* An object. */
typedef struct {
    int width, height;
    DxtKind kind;
    const uint8_t *tiles;
} Pvrz;

Pvrz *pvrz_read(Bytes bytes, Error *error);
/* Copies `source` into a true-colour bitmap, with its corner at (x, y) from the ground point.
 * What lies outside the texture or the bitmap is left out. */
void pvrz_draw(const Pvrz *texture, Rect source, Bitmap *bitmap, int x, int y);
