/* Finding frames by how they look. A look is a hash of the visible pixels and their places. Those
 * that look alike have the same, but a match must still be confirmed. */
#pragma once

#include "creaturefs/image/picture.h"
#include "creaturefs/tree/tracks.h"

#define LOOK_OF_NOTHING 0

/* With `mirrored`, the look that its mirror image has. */
uint64_t picture_look(const Picture *picture, bool mirrored);
uint64_t bitmap_look(const Bitmap *bitmap);
/* Whether two frames of one file differ only in what is invisible, such as an outline. */
bool bitmaps_look_alike(const Bitmap *a, const Bitmap *b);
/* Whether a picture is just the bitmap, as it is served. That is far quicker to tell than by
 * matching, and false says nothing. */
bool picture_is_bitmap(const Picture *picture, const Bitmap *bitmap);

/* An object: numbered things, by their looks. */
typedef struct LookIndex LookIndex;

LookIndex *look_index_new(const uint64_t *looks, size_t count);
/* The frames of `latest`, which is what tree_sprite_latest gave for that file. */
LookIndex *look_index_of_frames(Tree *tree, Name file, const Sprite *latest, Error *error);
/* These go through the numbers with one look, from the lowest, and end with NO_FRAME. */
uint32_t look_index_first(const LookIndex *index, uint64_t look);
uint32_t look_index_next(const LookIndex *index, uint32_t number);
