/* Choosing a palette's colours for the art that it is to show. Nothing is dithered, since that
 * flickers in motion. */
#pragma once

#include "creaturefs/image/picture.h"
#include "creaturefs/image/sprite.h"

/* An object: the paint of any number of pictures, in bounded memory. It holds none of them. */
typedef struct Histogram Histogram;

Histogram *histogram_new(void);
void histogram_add(Histogram *histogram, const Picture *picture);

/* Colours for the palette's spare entries, where its paint does not serve: at most
 * PALETTE_INDEXED_MAX edits, whose number is returned. Blank sprites that get the same edits share
 * a palette. Where it has no paint yet, and the first picture was indexed and transparent at the
 * same entry, they are that picture's table. */
size_t histogram_fit(const Histogram *histogram, const Palette *palette, ColourEdit *edits);
