/* The numbers of Aseprite's format, and what its reader hands to its drawing. */
#pragma once

#include "creaturefs/image/aseprite.h"

enum { HEADER_SIZE = 128, FRAME_HEADER_SIZE = 16, CHUNK_HEADER_SIZE = 6 };
enum { FILE_MAGIC = 0xA5E0, FRAME_MAGIC = 0xF1FA };

enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
};

enum { HAS_LAYER_OPACITY = 1, HAS_GROUP_OPACITY = 2 };
enum { LAYER_VISIBLE = 1, LAYER_EDITABLE = 2, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { LAYER_OF_PIXELS, LAYER_GROUP, LAYER_TILEMAP };
enum { CEL_RAW, CEL_LINKED, CEL_COMPRESSED };

typedef struct {
    Colour colours[PALETTE_INDEXED_MAX];
    size_t count;
} ColourTable;

/* A cel of a visible layer. */
typedef struct {
    Rect box;
    Bytes pixels;
    bool is_compressed, is_background;
    uint8_t opacity; /* with that of its layer and groups */
    int layer, z_index;
} ArtCel;

typedef struct {
    size_t first_cel, cel_count; /* from the bottom */
    Rect box;
    const ColourTable *table;
} ArtFrame;

typedef struct AsepriteArt {
    size_t depth; /* in bytes: 1 for an index, 2 for grey and alpha, 4 for RGBA */
    uint8_t transparent;
    ArtFrame *frames;
    ArtCel *cels;
    size_t cel_count;
} AsepriteArt;

static inline uint8_t scale_alpha(unsigned alpha, unsigned opacity)
{
    return (uint8_t)((alpha * opacity + 127) / 255);
}
