/* Shaded triangles, drawn through a depth buffer. */
#pragma once

#include "creaturefs/image/bitmap.h"
#include "paint.h"

/* In pixels, with x to the right, y down and z towards the viewer. Pixels have their middles at
 * whole numbers. */
typedef struct {
    Vector position, normal;
    float u, v;
} RasterVertex;

typedef struct Raster Raster;

/* Borrows the bitmap, which is in true colour or has tint_palette. */
Raster *raster_new(Bitmap *bitmap);
bool raster_faces_viewer(Vector a, Vector b, Vector c);
/* Both faces are drawn. Fails once a picture has taken far more work than any real one does. */
bool raster_draw(Raster *raster, const RasterVertex corners[3], const Paint *paint, Error *error);
/* The pixels that a shape with these bounds can touch, as far as they are within `limit`. */
Rect raster_box(Vector least, Vector most, Rect limit);
