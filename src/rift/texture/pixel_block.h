/* Textures inside NIFs: in a model, or alone in a file. */
#pragma once

#include "rift/format/nif.h"
#include "texture.h"

bool is_pixel_block(const Nif *nif, int32_t block);
/* Whether it is a NIF whose first root is such a block. */
bool is_pixel_file(Bytes bytes);
/* These fail with ENOTSUP for a sound picture of a kind that we do not read. */
Texture *pixel_block_read(const Nif *nif, int32_t block, Error *error);
Texture *pixel_file_read(Bytes bytes, Error *error);
