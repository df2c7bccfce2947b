/* A mesh with no texture and no colour of its own gets one that sets it off from the next. */
#pragma once

#include "creaturefs/image/palette.h"

Colour mesh_tint(size_t mesh);

/* Every tint in all its shades, and a transparent entry. */
Palette *tint_palette(void);
/* The entry for a mesh in a light from 0 to 1. */
Pixel tint_pixel(size_t mesh, float light);
