#include "paint.h"

#include "tint.h"

/* Two channels of a pixel, with room to multiply both at once. */
#define EVEN_CHANNELS 0x00FF00FFU
#define WHOLE 256U
/* Beyond this a coordinate has no fraction left. */
#define FURTHEST 1e6F

/* A mesh that lacks its texture is tinted, since the material under a texture is mostly white. */
static bool has_own_colour(const Mesh *mesh)
{
    for (size_t map = 0; map < MAP_COUNT; map++)
        if (!map_is_empty(&mesh->surface.maps[map]))
            return false;
    return mesh->surface.colour.a;
}

Paint paint_of(const RiftModel *model, size_t mesh)
{
    const Mesh *found = &model->meshes[mesh];
    const Surface *surface = &found->surface;
    const bool *repeats = surface->maps[found->worn].repeats;
    /* A decal's alpha only lets the team colour through. */
    return (Paint){found->texture,
                   {repeats[0], repeats[1]},
                   found->worn == MAP_DECAL ? 0 : surface->least_alpha,
                   has_own_colour(found) ? surface->colour : mesh_tint(mesh),
                   mesh};
}

bool is_only_tinted(const RiftModel *model)
{
    for (size_t i = 0; i < model->mesh_count; i++)
        if (model->meshes[i].texture || has_own_colour(&model->meshes[i]))
            return false;
    return true;
}

const Texels *paint_level(const Paint *paint, float share)
{
    const Texels *const *level = paint->texture->levels;
    const Texels *const *last = level + paint->texture->level_count - 1;
    /* The next level has a quarter of the texels, and should still have one for each pixel. */
    while (level < last && share * (float)((*level)->width * (*level)->height) >= 4)
        level++;
    return *level;
}

/* Two neighbouring texels along one axis, and how much of the second counts, out of WHOLE. */
typedef struct {
    int first, second;
    uint32_t share;
} TexelPair;

static inline TexelPair find_texels(float place, int size, bool repeats)
{
    if (repeats && fabsf(place) < FURTHEST) {
        place -= (float)(int)place;
        place += place < 0 ? 1.0F : 0.0F;
    } else {
        place = place > 0 ? MIN(place, 1) : 0;
    }
    /* Counted from the middle of a texel before the first. */
    uint32_t fixed = (uint32_t)(place * (float)size * WHOLE) + WHOLE / 2;
    TexelPair pair = {(int)(fixed / WHOLE) - 1, (int)(fixed / WHOLE), fixed % WHOLE};
    if (pair.first < 0)
        pair.first = repeats ? size - 1 : 0;
    if (pair.second >= size)
        pair.second = repeats ? 0 : size - 1;
    return pair;
}

static inline Pixel between(Pixel a, Pixel b, uint32_t share)
{
    uint32_t even = (a & EVEN_CHANNELS) * (WHOLE - share) + (b & EVEN_CHANNELS) * share;
    uint32_t odd = (a >> 8 & EVEN_CHANNELS) * (WHOLE - share) + (b >> 8 & EVEN_CHANNELS) * share;
    return (even >> 8 & EVEN_CHANNELS) | (odd & ~EVEN_CHANNELS);
}

static inline Pixel sample_row(const Texels *level, int row, TexelPair across)
{
    const Colour *colours = &level->colours[row * level->width];
    return between(pixel_of(colours[across.first]), pixel_of(colours[across.second]), across.share);
}

Pixel paint_sample(const Paint *paint, const Texels *level, float u, float v)
{
    TexelPair across = find_texels(u, level->width, paint->repeats[0]);
    TexelPair down = find_texels(v, level->height, paint->repeats[1]);
    return between(sample_row(level, down.first, across), sample_row(level, down.second, across),
                   down.share);
}

Pixel paint_lit(Pixel colour, float light)
{
    uint32_t share = light > 0 ? (uint32_t)(MIN(light, 1) * WHOLE) : 0;
    return between(0, colour, share) | pixel_of((Colour){.a = UINT8_MAX});
}
