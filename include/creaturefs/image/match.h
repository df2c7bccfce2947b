/* Turns the pixels of a saved picture back into stored values, disturbing as few as it can. */
#pragma once

#include "creaturefs/image/picture.h"
#include "creaturefs/image/sprite.h"

typedef struct Matcher Matcher;

/* Borrows both. In a new frame nothing is protected, so invisible markers are taken too. */
Matcher *matcher_new(const Picture *picture, const Palette *palette, bool is_new_frame);
/* The value for a place, inside the picture or not, that held `was`. */
Pixel matcher_pixel(Matcher *matcher, int x, int y, Pixel was);
/* How many pixels so far got a colour that is far from the one painted. */
size_t matcher_poor_count(const Matcher *matcher);

/* Replaces the paint of a stock palette by a picture's colours. Returns how many edits it made. */
size_t palette_edits_for(const Picture *picture, const Palette *palette, ColourEdit *edits);
