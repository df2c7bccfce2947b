/* BAMs and PLTs behind the sprite interface. */
#pragma once

#include "infinity/creature/palettes.h"
#include "infinity/format/pvrz.h"

#include "creaturefs/base/name.h"
#include "creaturefs/image/sprite.h"

/* What a sprite needs from outside its file. */
typedef struct {
    Colouring colouring;
    Name replacement_palette; /* or NULL */
    /* Without the first there are no colour tables, and without the second no BAM V2 opens. After
     * NULL from the first the sprite does without, unless is_unreadable(error). */
    Picture *(*load_bmp)(void *context, Name name, Error *error);
    Pvrz *(*load_page)(void *context, Name name, Error *error);
    void *context;
} SpriteInputs;

/* The format is told from the signature, since mods misname files. */
Sprite *infinity_sprite(const Blob *content, const SpriteInputs *inputs, Error *error);
Blob *infinity_blank_bam(void);
/* See StoreRules.apply_patch. */
Blob *infinity_apply_patch(const Blob *content, Bytes patch, Error *error);

/* These take a sprite from infinity_sprite, and no patched one. */

/* Empty past the last. Borrowed. */
const FrameList *sprite_cycle(const Sprite *sprite, size_t number);
/* Whether the cycle exists, and has more than filler. */
bool sprite_cycle_has_art(const Sprite *sprite, size_t number);
bool sprite_frame_is_filler(const Sprite *sprite, size_t frame);
/* Whether it is filler that cycles with no art list. */
bool sprite_frame_pads_cycles(const Sprite *sprite, size_t frame);
/* NULL unless it is a BAM V1. Borrowed. */
const Bam *sprite_bam(const Sprite *sprite);
bool sprite_is_plt(const Sprite *sprite);
Colouring sprite_colouring(const Sprite *sprite);
/* Its palette as the game draws it for one individual. After NULL there is none, unless
 * is_unreadable(error). */
Palette *sprite_dyed_palette(const Sprite *sprite, const SpriteInputs *inputs, const Dye *dye,
                             Error *error);
