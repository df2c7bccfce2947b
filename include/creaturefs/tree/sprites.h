/* A game's sprite files, opened through the cache. Errors name the file. */
#pragma once

#include "creaturefs/image/sprite.h"
#include "creaturefs/tree/node.h"

/* Names a sprite. `file` is its resource; the rest is the game's, and zero under /_sprites. */
typedef struct {
    Name file;
    Name with, variant;
    uint32_t item, view;
} SpriteName;

Sprite *tree_sprite(Tree *tree, SpriteName name, Error *error);
/* The same for what can be done without: damage is logged here. After NULL the caller goes on,
 * unless is_unreadable(error). */
Sprite *tree_sprite_if_sound(Tree *tree, SpriteName name, Error *error);
/* With the saves so far of the running batch or change, and without rebuilding the file for them.
 * It may be a patched sprite, which has none of the format's `detail`. */
Sprite *tree_sprite_latest(Tree *tree, SpriteName name, Error *error);
