/* What reading and writing a BAM V1 both need to know. */
#pragma once

#include "creaturefs/infinity/bam.h"

#define BAM_SIGNATURE "BAM V1  "
#define BAMC_SIGNATURE "BAMCV1  "
#define BAM_HEADER_SIZE 24
#define BAM_FRAME_RECORD 12
#define BAM_CYCLE_RECORD 4
#define BAM_RAW_BIT 0x80000000U
#define BAM_LONGEST_RUN 256

/* A frame's pixels as runs of one index. */
typedef struct {
    const uint8_t *at, *end;
    size_t left; /* pixels still due */
    int coded;   /* -1 in a raw frame */
    uint8_t index;
} BamRuns;

static inline BamRuns runs_of(const Bam *bam, const BamFrame *frame)
{
    return (BamRuns){frame->data.data, frame->data.data + frame->data.size,
                     rect_area(bam_frame_box(frame)), frame->raw ? -1 : bam->coded, 0};
}

/* The length of the next run, or 0 at the end of the frame or of the file. */
static inline size_t runs_next(BamRuns *runs)
{
    if (!runs->left || runs->at == runs->end)
        return 0;
    size_t length = 1;
    runs->index = *runs->at;
    if (runs->index == runs->coded) {
        if (runs->end - runs->at < 2)
            return 0;
        runs->at++;
        length = MIN((size_t)*runs->at + 1, runs->left);
    }
    runs->at++;
    runs->left -= length;
    return length;
}

/* Works out `transparent` from the palette and the pixels. */
uint8_t bam_find_transparent(const Bam *bam);
/* -1 if the palette has no pure green. */
int bam_first_green(const Bam *bam);
