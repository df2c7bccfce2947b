/* What reading and writing an ICN share.
 *
 * A stored pixel has more states than an index can name, so streams are decoded to cells, and a
 * pixel whose index was not changed keeps its cell. */
#pragma once

#include "creaturefs/heroes2/icn.h"

#define FILE_HEADER_SIZE 6
#define FRAME_HEADER_SIZE 13
#define MOST_FRAMES 32767

enum { NEXT_ROW = 0x00, END = 0x80, EFFECT_RUN = 0xC0, LONG_FILL = 0xC1 };
enum { SHADES = 0x40, OUTLINES = 0x80, TABLE_BITS = 0x3C };

/* 0 is transparent. Otherwise one of these, with a colour or an effect byte in the low bits. */
enum { COLOUR_CELL = 0x100, EFFECT_CELL = 0x200 };

typedef struct {
    Rect box; /* as stored, even when empty */
    uint8_t flags;
    uint32_t offset;
} IcnHeader;

/* A sprite's `detail`. */
typedef struct {
    Bytes body; /* what follows the file's header; offsets count from here */
    IcnHeader *headers;
} Icn;

/* icn_stream.c */
Pixel icn_index_of(Pixel cell, bool monochrome);
Pixel icn_cell_of(Pixel index, bool monochrome);
/* Draws a frame's cells, or without `cells` only finds where its stream ends. */
bool icn_read_stream(const Icn *icn, const IcnHeader *header, Pixel *cells, size_t *end,
                     Error *error);

/* icn_outline.c */
Bitmap *icn_complete(const Sprite *sprite, const Bitmap *was, const Bitmap *now);

/* icn_write.c */
Blob *icn_rebuild(const Sprite *sprite, const SpriteEdits *edits, Error *error);
bool icn_set_flags(const Sprite *sprite, size_t frame, uint8_t flags, Blob *patch, Error *error);
