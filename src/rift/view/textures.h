/* Finding the textures that a model names. */
#pragma once

#include "decoded.h"

/* A DDS, or a NIF of pixels. The texture holds the content. */
void *parse_texture(Name name, const Blob *content, Error *error);
/* decoded_model, with each mesh in its texture. One that is absent or damaged is logged. */
RiftModel *textured_model(Tree *tree, ModelName name, Error *error);
/* Changes whenever that model may have. Fails only for what cannot be read just now. */
bool textured_version(Tree *tree, ModelName name, uint64_t *version, Error *error);
