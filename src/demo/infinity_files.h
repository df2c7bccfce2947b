/* Makes the Infinity Engine files that only the demo ever makes from nothing. */
#pragma once

#include "creaturefs/image/bitmap.h"

typedef struct {
    const char *stem;
    uint16_t type; /* as a KEY has it */
    const Blob *content;
} IeDemoMember;

enum {
    TYPE_PLT = 0x0006,
    TYPE_BAM = 0x03E8,
    TYPE_IDS = 0x03F0,
    TYPE_PVRZ = 0x0404,
    TYPE_INI = 0x0802,
};

Blob *make_bif(const IeDemoMember *members, size_t count);
/* For a game with one archive. */
Blob *make_key(const IeDemoMember *members, size_t count, const char *archive_path,
               size_t archive_size);

/* From a bitmap in the false-colour ranges. */
Blob *make_plt(const Bitmap *bitmap);
/* A page with the bitmap in its corner, each pixel a whole block; and the BAM V2 that shows it. */
Blob *make_pvrz(const Bitmap *bitmap);
Blob *make_bam2(const Bitmap *bitmap, unsigned page);
