/* Rendered frames as sequences and sprites.
 *
 * A sprite's `file` and `item` say where a clip is (ClipPlace), `with` and `variant` a model and
 * its parts, and `view` a side. For a model with no clip, `file` is the model too. */
#pragma once

#include "creaturefs/tree/game.h"

extern const SequenceKind clip_pictures, creature_portrait;

Sprite *rift_open_sprite(Tree *tree, const SpriteName *name, const Blob *content, Error *error);
bool rift_sprite_context(Tree *tree, const SpriteName *name, uint64_t *hash, Error *error);
