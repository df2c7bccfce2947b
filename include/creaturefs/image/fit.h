/* Choosing a palette's colours for the art that it is to show. Nothing is dithered, since that
 * flickers in motion. */
#pragma once

#include "creaturefs/image/picture.h"
#include "creaturefs/image/sprite.h"

/* An object: the paint of any number of pictures, in bounded memory. It holds none of them. */
typedef struct Histogram Histogram;

Histogram *histogram_new(void);
void histogram_add(Histogram *histogram, const Picture *picture);

/* The colours for a blank sprite's `palette`: at most PALETTE_INDEXED_MAX edits, whose number is
 * returned. Sprites that get the same edits share a palette. Where the first picture was indexed,
 * and transparent where the palette is, they are its table, and nothing is fitted. */
size_t histogram_fit(const Histogram *histogram, const Palette *palette, ColourEdit *edits);
