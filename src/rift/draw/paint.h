/* The colour of a mesh at one point: its texture, or a plain colour, in the light. */
#pragma once

#include "rift/scene/model.h"

typedef struct {
    const Texture *texture; /* or NULL */
    bool repeats[2];
    uint8_t least_alpha;
    Colour colour; /* where there is no texture */
    size_t mesh;   /* its number, which gives its tint */
} Paint;

Paint paint_of(const RiftModel *model, size_t mesh);
/* Whether all meshes have their tints, so that tint_palette can show the model. */
bool is_only_tinted(const RiftModel *model);

/* The level to use where one pixel covers this share of the texture's area. */
const Texels *paint_level(const Paint *paint, float share);
/* Blends the four nearest texels. */
Pixel paint_sample(const Paint *paint, const Texels *level, float u, float v);
/* An opaque colour in a light from 0 to 1. */
Pixel paint_lit(Pixel colour, float light);
