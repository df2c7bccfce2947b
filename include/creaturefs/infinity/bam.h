/* BAM V1 and its compressed form, BAMC: a pool of indexed frames, and cycles that list them. */
#pragma once

#include "creaturefs/image/bitmap.h"

#define BAM_COLOURS 256
#define BAM_MOST_FRAMES 65535
#define BAM_MOST_CYCLES 255
#define BAM_NO_FRAME 0xFFFF
#define BAM_SHADOW 1 /* the palette index, in creatures */

typedef struct {
    int width, height;
    int centre_x, centre_y; /* the ground point, from the top left corner */
    bool raw;               /* not run-length coded */
    Bytes data;             /* from its first byte on; the length is not stored */
} BamFrame;

typedef struct {
    uint16_t length, first; /* a stretch of the lookup table */
} BamCycle;

/* An object, which holds all that its frames point to. */
typedef struct {
    bool compressed;
    uint8_t coded;               /* the index that is run-length coded */
    uint8_t transparent;         /* not stored: the first pure green if it is used, else 0 */
    Colour palette[BAM_COLOURS]; /* as stored, so an alpha of 0 is opaque; padded with black */
    BamFrame *frames;
    BamCycle *cycles;
    uint16_t *lookup;
    size_t frame_count, cycle_count, lookup_count;
    struct BamContent *content; /* that it was read from, or NULL */
} Bam;

/* Reading */

bool bam_has_signature(Bytes bytes);
Bam *bam_read(const Blob *content, Error *error);
/* The same in two steps. The first inflates little of a BAMC, and so may miss damage that the
 * second finds. Until then only the `data` of a filler frame can be read. */
Bam *bam_read_tables(const Blob *content, Error *error);
bool bam_load_pixels(const Bam *bam, Error *error);
/* From the header alone, of which little is inflated. -1 if this is no BAM V1. */
int bam_count_cycles(Bytes bytes);
/* Whether all that its cycles play is transparent. Blank templates often have a logo besides. */
bool bam_is_blank(const Bam *bam);
/* Fills width * height indices. Those past the end of the file are transparent, and so are all if
 * bam_load_pixels fails. */
void bam_decode(const Bam *bam, size_t frame, Pixel *pixels);
bool bam_uses_index(const Bam *bam, uint8_t index);

static inline Rect bam_frame_box(const BamFrame *frame)
{
    return (Rect){-frame->centre_x, -frame->centre_y, frame->width, frame->height};
}

/* Writing. Start from NEW(Bam) or a copy. A frame or cycle one past the last is added. */

Bam *bam_copy(const Bam *bam);
bool bam_set_frame(Bam *bam, size_t frame, const Bitmap *bitmap, Error *error);
bool bam_set_cycle(Bam *bam, size_t cycle, const uint32_t *frames, size_t count, Error *error);
/* What is written has the same transparent index: a rival pure green is darkened by one step. */
Blob *bam_write(const Bam *bam, Error *error);
