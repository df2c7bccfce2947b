#include "creaturefs/image/match.h"

#include <limits.h>
#include <string.h>

/* Squared distances in RGBA. */
#define POOR_MATCH (40 * 40)
#define RANGE_PREFERENCE (40 * 40)
#define MEMO_BITS 12

typedef struct {
    Pixel colour; /* 0 in a free slot: no visible colour packs to that */
    Pixel answer;
    uint8_t range;
    bool poor;
} Memo;

struct Matcher {
    const Picture *picture;
    const Palette *palette;
    bool trusts_indices, is_new_frame;
    size_t poor_count;
    Memo memos[1 << MEMO_BITS];
};

static bool has_served_table(const Picture *picture, const Palette *palette)
{
    if (!picture->indices || palette->count > PALETTE_INDEXED_MAX ||
        picture->table_count > palette->count)
        return false;
    for (size_t i = 0; i < picture->table_count; i++)
        if (!same_rgb(picture->table[i], palette->swatches[i].colour))
            return false;
    return true;
}

Matcher *matcher_new(const Picture *picture, const Palette *palette, bool is_new_frame)
{
    Matcher *matcher = NEW(Matcher);
    matcher->picture = picture;
    matcher->palette = palette;
    matcher->trusts_indices = has_served_table(picture, palette);
    matcher->is_new_frame = is_new_frame;
    return matcher;
}

bool matcher_takes_indices(const Matcher *matcher)
{
    return matcher->trusts_indices;
}

size_t matcher_poor_count(const Matcher *matcher)
{
    return matcher->poor_count;
}

static int distance(Colour a, Colour b)
{
    int red = a.r - b.r, green = a.g - b.g, blue = a.b - b.b, alpha = a.a - b.a;
    return red * red + green * green + blue * blue + alpha * alpha;
}

static Memo search_paint(const Palette *palette, Colour colour, uint8_t range)
{
    Pixel best = palette->transparent, best_in_range = best;
    int least = INT_MAX, least_in_range = INT_MAX;
    for (Pixel i = 0; i < palette->count; i++) {
        const Swatch *swatch = &palette->swatches[i];
        int apart = swatch->role == ROLE_PAINT ? distance(swatch->colour, colour) : INT_MAX;
        if (apart < least) {
            least = apart;
            best = i;
        }
        if (range && swatch->range == range && apart < least_in_range) {
            least_in_range = apart;
            best_in_range = i;
        }
    }
    /* The exact colour of another range was picked on purpose. */
    bool stays = least_in_range == least || (least && least_in_range - least <= RANGE_PREFERENCE);
    /* A soft edge is no poor match just because the game has no soft paint. */
    Colour found = palette->swatches[best].colour;
    found.a = colour.a;
    return (Memo){pixel_of(colour), stays ? best_in_range : best, range,
                  distance(found, colour) > POOR_MATCH};
}

static Pixel closest_paint(Matcher *matcher, Colour colour, uint8_t range)
{
    Memo *memo = &matcher->memos[(pixel_of(colour) + range) * 0x9E3779B1U >> (32 - MEMO_BITS)];
    if (memo->colour != pixel_of(colour) || memo->range != range)
        *memo = search_paint(matcher->palette, colour, range);
    matcher->poor_count += memo->poor;
    return memo->answer;
}

static bool is_shadow(const Palette *palette, Colour colour)
{
    return palette->swatches[palette->shadow].role == ROLE_SHADOW && may_be_shadow(colour);
}

/* A shadow that was only moved still has the alpha of its kind. */
static Pixel shadow_for(const Palette *palette, Colour colour)
{
    for (Pixel i = 0; i < palette->count; i++)
        if (palette->swatches[i].role == ROLE_SHADOW && palette->swatches[i].colour.a == colour.a)
            return i;
    return palette->shadow;
}

static bool looks_the_same(const Swatch *was, Colour now)
{
    if (was->role == ROLE_SHADOW && now.a == was->colour.a)
        return true;
    /* GIMP loads an indexed picture's partial alpha as opaque. */
    return same_rgb(now, was->colour) && (now.a == was->colour.a || now.a == 255);
}

Pixel matcher_pixel(Matcher *matcher, int x, int y, Pixel was)
{
    const Picture *picture = matcher->picture;
    const Palette *palette = matcher->palette;
    const Swatch *old = &palette->swatches[was];
    Pixel unseen = old->role == ROLE_INVISIBLE ? was : palette->transparent;
    if (!rect_contains(picture->box, x, y))
        return unseen;
    size_t at = rect_index(picture->box, x, y);
    Colour colour = picture->colours[at];

    if (matcher->trusts_indices) {
        Pixel index = picture->indices[at];
        if (palette->swatches[index].role == ROLE_INVISIBLE)
            return old->role == ROLE_INVISIBLE && !matcher->is_new_frame ? was : index;
        return colour.a ? index : unseen;
    }
    if (old->role != ROLE_INVISIBLE && looks_the_same(old, colour))
        return was;
    if (colour.a < FAINTEST_VISIBLE)
        return unseen;
    if (is_shadow(palette, colour))
        return shadow_for(palette, colour);
    return closest_paint(matcher, colour, old->range);
}
