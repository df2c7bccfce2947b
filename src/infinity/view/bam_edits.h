/* Applying a patch to a BAM V1. The edits are those of the sprite that was opened from `stored`. */
#pragma once

#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/infinity/bam.h"

Blob *bam_edits_apply(const Bam *stored, const SpriteEdits *edits, Error *error);
/* Whether that would succeed. As a rule it finds out without writing the file. */
bool bam_edits_check(const Bam *stored, const SpriteEdits *edits, Error *error);
