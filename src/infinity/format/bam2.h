/* BAM V2, of the Enhanced Editions: frames pieced together from blocks of PVRZ pages. */
#pragma once

#include "creaturefs/base/name.h"
#include "creaturefs/image/bitmap.h"

#define BAM2_SIGNATURE "BAM V2  "

typedef struct {
    uint32_t page;
    Rect source; /* on the page */
    int x, y;    /* from the frame's top left corner; the block may jut out */
} Bam2Block;

typedef struct {
    Rect box;
    size_t first_block, block_count;
} Bam2Frame;

typedef struct {
    size_t first, length; /* consecutive frames, all of which exist */
} Bam2Cycle;

/* An object. */
typedef struct {
    Bam2Frame *frames;
    Bam2Cycle *cycles;
    Bam2Block *blocks;
    size_t frame_count, cycle_count, block_count;
} Bam2;

Bam2 *bam2_read(Bytes bytes, Error *error);
/* The resource that holds a page. */
Name bam2_page_name(uint32_t page);
