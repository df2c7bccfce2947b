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
    /* A hold on a BMP, or NULL. */
    Bmp *(*load_bmp)(void *context, Name name);
    Pvrz *(*load_page)(void *context, Name name, Error *error);
    void *context;
} SpriteInputs;

/* The format is told from the signature, since mods misname files. */
Sprite *infinity_sprite(const Blob *content, const SpriteInputs *inputs, Error *error);
Blob *infinity_blank_bam(void);

typedef struct {
    const uint16_t *frames; /* those that exist, in playing order */
    size_t count;
    bool has_art; /* not filler alone */
} Cycle;

size_t sprite_cycle_count(const Sprite *sprite);
/* Empty past the last. Borrowed. */
const Cycle *sprite_cycle(const Sprite *sprite, size_t number);
bool sprite_frame_is_filler(const Sprite *sprite, size_t frame);
/* Whether it is filler that cycles with no art list. */
bool sprite_frame_pads_cycles(const Sprite *sprite, size_t frame);
/* NULL unless it is a BAM V1. Borrowed. */
const Bam *sprite_bam(const Sprite *sprite);
bool sprite_is_plt(const Sprite *sprite);
