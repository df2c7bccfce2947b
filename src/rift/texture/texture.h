/* A picture that meshes wear, whichever kind of file it came from. */
#pragma once

#include "creaturefs/image/dxt.h"

#define MOST_TEXTURE_LEVELS 9

/* The largest level of a picture, as its file has it. Rows run from the top, with no padding. */
typedef struct {
    uint32_t width, height;
    DxtKind compression;
    size_t bytes_per_pixel; /* 1 to 4, unless it is compressed */
    uint32_t masks[4];      /* of red, green, blue and alpha; a channel with none is at its full */
    Bytes palette;          /* if it is not empty: colours, which pixels choose from */
    Bytes data;
} StoredPixels;

/* An object. */
typedef struct {
    int width, height;
    Colour *colours;
} Texels;

/* An immutable object, which borrows the bytes that it was read from. */
typedef struct {
    StoredPixels stored;
    uint64_t digest; /* equal for equal pictures */
    /* For drawing: each half as large as the one before. Frames are small, so a large picture's
     * first level is already reduced. */
    const Texels *levels[MOST_TEXTURE_LEVELS];
    size_t level_count;
} Texture;

/* Fails unless the data is enough for the size. */
Texture *texture_new(StoredPixels stored, Error *error);
/* At its full size. */
Texels *texture_decode(const Texture *texture);
