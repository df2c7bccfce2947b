/* What a layer is to the game: the bits of Layer.marks. */
#pragma once

enum {
    MARK_MOD = 1,      /* not installed, so its CREs' names are no lines of the game's TLK yet */
    MARK_ENHANCED = 2, /* part of an Enhanced Edition */
};
