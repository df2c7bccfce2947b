/* ICN sprites and KB.PAL. Pixels have the indices of Ironfist's BMPs: 0 is transparent, 1 to 4 are
 * shadows, 5 to 7 outlines, and 10 to 245 colours. */
#pragma once

#include "creaturefs/image/sprite.h"

#define KB_PAL_SIZE 768
#define ICN_MONOCHROME 0x20 /* in a frame's flags */

enum {
    ICN_DARKEST_SHADOW = 4,
    ICN_OUTLINE = 5,
    ICN_FIRST_COLOUR = 10,
    ICN_BLACK = 36,
    ICN_LAST_COLOUR = 245,
};

static inline bool icn_is_colour(Pixel index)
{
    return (index >= ICN_FIRST_COLOUR && index <= ICN_LAST_COLOUR) || index >= 254;
}

bool kb_pal_check(Bytes bytes, Error *error);
/* From a sound KB.PAL, or a grey for each index from NULL. */
Palette *icn_palette(const Blob *kb_pal);
/* From Ironfist's H2Palette.bmp. */
Palette *icn_palette_from_bmp(Bytes bytes, Error *error);

Sprite *icn_open(const Blob *content, const Palette *palette, Error *error);
/* See StoreRules.apply_patch. */
Blob *icn_apply_patch(const Blob *content, Bytes patch, Error *error);
/* With no frames. */
Blob *icn_blank(void);
/* A copy with the ring that glows round the active creature drawn anew. */
Bitmap *icn_outlined(const Bitmap *bitmap);
/* The smallest box around the colours in a part of a frame: no shadow and no outline. */
Rect icn_body_within(const Bitmap *frame, Rect part);
