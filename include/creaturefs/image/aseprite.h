/* Aseprite's files. The ground point is the middle of the canvas, rounded down. */
#pragma once

#include "creaturefs/base/ini.h"
#include "creaturefs/image/picture.h"

/* A named run of frames. */
typedef struct {
    const char *name;
    size_t first, count;
    bool plays_forward; /* once through, as opposed to backwards, to and fro or repeatedly */
} AsepriteTag;

/* Reading */

/* An object, which borrows the file's bytes. */
typedef struct {
    size_t frame_count;
    unsigned *milliseconds; /* of each frame */
    AsepriteTag *tags;
    size_t tag_count;
    size_t layer_count; /* with groups and hidden layers */
    struct AsepriteArt *art;
} Aseprite;

/* Whole once its size field and its frames agree. Aseprite writes that field last. */
Proof aseprite_prove(Bytes bytes);
/* Refuses what it could not draw as Aseprite does. Pixels are not inflated yet. */
Aseprite *aseprite_read(Bytes bytes, Error *error);
/* All that is visible in a frame, on the canvas or off it. An indexed file gives its indices,
 * unless colours had to be blended. */
Picture *aseprite_picture(const Aseprite *file, size_t frame, Error *error);

/* Writing: one layer of uncompressed cels, so that the size follows from geometry alone. */

typedef struct {
    Rect box;
    unsigned milliseconds;
    size_t original; /* the first frame with this picture, which may be this one */
} AsepriteFrame;

typedef struct {
    Rect canvas;            /* with the ground point in its middle */
    const Palette *palette; /* of at most 256 colours; may be NULL unless `is_indexed` */
    bool is_indexed;
    AsepriteFrame *frames;
    size_t frame_count;
    AsepriteTag *tags; /* in the order of their frames */
    size_t tag_count;
} AsepriteOutline;

size_t aseprite_size(const AsepriteOutline *outline);
/* `draw` gives a hold on a frame's bitmap, whose box lies within the frame's. */
Blob *aseprite_write(const AsepriteOutline *outline,
                     Bitmap *(*draw)(const void *context, size_t frame, Error *error),
                     const void *context, Error *error);
