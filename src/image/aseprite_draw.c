/* Flattening a frame of an Aseprite file. */
#include "aseprite_layout.h"

#include "creaturefs/base/deflate.h"

#include <string.h>

static Colour true_colour(const uint8_t *pixel, size_t depth)
{
    if (depth == sizeof(Colour))
        return (Colour){pixel[0], pixel[1], pixel[2], pixel[3]};
    return (Colour){pixel[0], pixel[0], pixel[0], pixel[1]};
}

static void draw_colours(Picture *picture, const ArtCel *cel, const uint8_t *pixel, size_t depth)
{
    for (int y = cel->box.y; y < cel->box.y + cel->box.height; y++) {
        Colour *below = &picture->colours[rect_index(picture->box, cel->box.x, y)];
        for (const Colour *end = below + cel->box.width; below < end; below++, pixel += depth) {
            Colour colour = true_colour(pixel, depth);
            colour.a = scale_alpha(colour.a, cel->opacity);
            if (colour.a)
                *below = colour_over(colour, *below);
        }
    }
}

/* Returns whether every pixel still has the colour of its index. An invisible index, such as an
 * outline's, is kept where it hides nothing. */
static bool draw_indices(Picture *picture, const ArtCel *cel, const uint8_t *index,
                         uint8_t transparent)
{
    bool is_exact = cel->opacity == 255;
    for (int y = cel->box.y; y < cel->box.y + cel->box.height; y++) {
        size_t at = rect_index(picture->box, cel->box.x, y);
        for (size_t end = at + (size_t)cel->box.width; at < end; at++, index++) {
            if ((*index == transparent && !cel->is_background) || *index >= picture->table_count)
                continue;
            Colour colour = picture->table[*index], below = picture->colours[at];
            colour.a = *index == transparent ? 255 : scale_alpha(colour.a, cel->opacity);
            if (!colour.a && below.a)
                continue;
            is_exact &= colour.a == 255 || !below.a;
            picture->colours[at] = colour_over(colour, below);
            picture->indices[at] = *index;
        }
    }
    return is_exact;
}

/* A lone cel, as in every served file, needs no blending. */
static bool is_plain(const Picture *picture, const ArtFrame *frame, const ArtCel *cel)
{
    return frame->cel_count == 1 && cel->opacity == 255 && !cel->is_background &&
           picture->table_count == PALETTE_INDEXED_MAX;
}

static void copy_indices(Picture *picture, const uint8_t *indices)
{
    size_t area = rect_area(picture->box);
    const Colour *restrict table = picture->table;
    Colour *restrict colours = picture->colours;
    memcpy(picture->indices, indices, area);
    for (size_t at = 0; at < area; at++)
        colours[at] = table[indices[at]];
}

static Picture *start_picture(const AsepriteArt *art, const ArtFrame *frame, Error *error)
{
    Picture *picture = picture_new((uint32_t)frame->box.width, (uint32_t)frame->box.height,
                                   art->depth == 1, error);
    if (!picture)
        return NULL;
    picture->box = frame->box;
    if (art->depth != 1)
        return picture;
    memcpy(picture->table, frame->table->colours, sizeof picture->table);
    picture->table_count = MAX(frame->table->count, (size_t)art->transparent + 1);
    picture->table[art->transparent].a = 0;
    memset(picture->indices, art->transparent, rect_area(picture->box));
    return picture;
}

static bool draw_frame(Picture *picture, const AsepriteArt *art, const ArtFrame *frame,
                       Error *error)
{
    bool is_exact = true;
    for (size_t i = 0; i < frame->cel_count; i++) {
        const ArtCel *cel = &art->cels[frame->first_cel + i];
        SCOPED Blob *inflated = NULL;
        if (cel->is_compressed) {
            inflated = inflate_exactly(cel->pixels, rect_area(cel->box) * art->depth, error);
            if (!inflated)
                return false;
        }
        const uint8_t *pixels = inflated ? inflated->data : cel->pixels.data;
        if (art->depth != 1)
            draw_colours(picture, cel, pixels, art->depth);
        else if (is_plain(picture, frame, cel))
            copy_indices(picture, pixels);
        else
            is_exact &= draw_indices(picture, cel, pixels, art->transparent);
    }
    if (!is_exact) {
        picture->indices = NULL;
        picture->table_count = 0;
    }
    return true;
}

Picture *aseprite_picture(const Aseprite *file, size_t frame, Error *error)
{
    const ArtFrame *art = &file->art->frames[frame];
    SCOPED Picture *picture = start_picture(file->art, art, error);
    return picture && draw_frame(picture, file->art, art, error) ? hold(picture) : NULL;
}
