/* DXT, the compression of PVRZ and DDS textures: rows of tiles, each of 4 by 4 pixels. */
#pragma once

#include "creaturefs/image/palette.h"

#define DXT_TILE_SIDE 4
#define DXT_TILE_PIXELS 16

typedef enum { DXT_NONE, DXT1, DXT3, DXT5 } DxtKind;

/* The bytes of a whole picture. */
size_t dxt_size(DxtKind kind, int width, int height);
/* Decodes, row by row, the tile that holds pixel (x, y) of a picture of this width. */
void dxt_decode_tile(DxtKind kind, const uint8_t *tiles, int width, int x, int y, Colour *out);
