#include "pixel_match.h"
#include "shadow.h"

#include "creaturefs/base/map.h"

/* Squared distances. */
#define POOR_MATCH (40 * 40)
#define RANGE_PREFERENCE (40 * 40)

struct Matcher {
    const Picture *picture;
    MatchPart *part;
    const Palette *palette;
    bool is_new_frame;       /* nothing is protected in it, so invisible markers are taken too */
    Map *used;               /* the visible swatches of the old frame, by their RGB */
    Map *reserved;           /* and all with ROLE_RESERVED */
    bool *shadows;           /* found when they are first needed */
    bool has_served_shadows; /* each has the alpha of one of the palette's kinds */
};

static bool has_marks(const Picture *picture, const Palette *palette)
{
    if (!palette->mark_count || picture->table_count < palette->mark_count)
        return false;
    for (size_t i = 0; i < palette->mark_count; i++)
        if (!same_rgb(picture->table[i], palette->marks[i]))
            return false;
    return true;
}

bool gives_indices(const Picture *picture, const Palette *palette)
{
    if (!picture->indices || palette->count > PALETTE_INDEXED_MAX ||
        picture->table_count > palette->count)
        return false;
    if (has_marks(picture, palette))
        return true;
    for (size_t i = 0; i < picture->table_count; i++) {
        Colour colour = picture->table[i];
        const Swatch *swatch = &palette->swatches[i];
        /* Another file with the same colours may have been served with its shadow told apart. */
        bool is_excused = picture->table_count == palette->count && may_be_shadow(colour);
        if (!same_rgb(colour, swatch->colour) && !same_rgb(colour, swatch->stored) && !is_excused)
            return false;
    }
    return true;
}

static uint64_t key_of_rgb(Colour colour)
{
    return pixel_of(colour) | 0xFF000000;
}

/* Of used entries with one colour, plain paint is the safest guess. */
static void list_entries(Matcher *matcher)
{
    const Palette *palette = matcher->palette;
    const Bitmap *was = matcher->part->was;
    SCOPED bool *is_used = object_new(palette->count);
    for (size_t at = 0, area = rect_area(was->box); at < area; at++)
        is_used[was->pixels[at]] = true;
    matcher->used = object_adopt(matcher, map_new());
    matcher->reserved = object_adopt(matcher, map_new());
    for (size_t i = 0; i < palette->count; i++) {
        const Swatch *swatch = &palette->swatches[i];
        uint64_t key = key_of_rgb(swatch->colour);
        if (swatch->role == ROLE_RESERVED && swatch->use != USE_SPARE)
            map_put(matcher->reserved, key, swatch);
        if (!is_used[i] || swatch->role == ROLE_INVISIBLE)
            continue;
        const Swatch *rival = map_get(matcher->used, key);
        if (!rival || rival->role != ROLE_PAINT)
            map_put(matcher->used, key, swatch);
    }
}

Matcher *matcher_new(const Picture *picture, MatchPart *part)
{
    Matcher *matcher = NEW(Matcher);
    *matcher = (Matcher){picture, part, part->was->palette,
                         .is_new_frame = rect_is_empty(bitmap_bounds(part->was))};
    if (!part->takes_indices)
        list_entries(matcher);
    return matcher;
}

static void count(const Matcher *matcher, Tally *tally, size_t at, Pixel entry)
{
    size_t width = (size_t)matcher->picture->box.width;
    if (!tally->count++)
        *tally = (Tally){1, (int)(at % width), (int)(at / width), entry};
}

/* A soft edge is no poor match just because the game has no soft paint, so alpha is left out. */
static void count_guess(const Matcher *matcher, size_t at, Pixel entry, Colour found)
{
    MatchPart *part = matcher->part;
    Colour colour = matcher->picture->colours[at];
    int apart = colour_distance(found, colour);
    count(matcher, &part->guessed, at, entry);
    if (!apart)
        count(matcher, &part->unused, at, entry);
    if (apart <= CLOSE_ENOUGH)
        return;
    count(matcher, &part->inexact, at, entry);
    const Swatch *special = map_get(matcher->reserved, key_of_rgb(colour));
    if (special)
        count(matcher, &part->unused, at, entry);
    if (special)
        count(matcher, &part->special, at, (Pixel)(special - matcher->palette->swatches));
    else if (apart > POOR_MATCH)
        count(matcher, &part->poor, at, entry);
}

static Pixel guess_paint(const Matcher *matcher, size_t at, uint8_t range)
{
    Nearest *nearest = matcher->part->nearest;
    const Swatch *swatches = nearest_palette(nearest)->swatches;
    Colour colour = matcher->picture->colours[at];
    Pixel best = nearest_paint(nearest, colour);
    count_guess(matcher, at, best, swatches[best].colour);
    if (!range || swatches[best].range == range)
        return best;
    Pixel in_range = nearest_in_range(nearest, colour, range);
    int least = colour_distance_with_alpha(swatches[best].colour, colour);
    int extra = colour_distance_with_alpha(swatches[in_range].colour, colour) - least;
    /* The exact colour of another range was picked on purpose. */
    bool stays = !extra || (least && extra <= RANGE_PREFERENCE);
    return stays && swatches[in_range].role == ROLE_PAINT ? in_range : best;
}

/* Each kind of shadow has an alpha of its own. NULL if none has this one. */
static const Swatch *shadow_with_alpha(const Palette *palette, Colour colour)
{
    const Swatch *found = NULL;
    for (size_t i = 0; i < palette->alpha_count; i++) {
        const Swatch *swatch = &palette->swatches[i];
        if (swatch->role != ROLE_SHADOW || swatch->colour.a != colour.a)
            continue;
        if (!found || same_rgb(swatch->colour, colour))
            found = swatch;
    }
    return found;
}

/* A blurred shadow meets those alphas by chance, and would come out speckled if they counted. */
static void survey_shadows(Matcher *matcher)
{
    const Picture *picture = matcher->picture;
    matcher->shadows = object_adopt(matcher, find_shadows(picture));
    for (size_t at = 0, area = rect_area(picture->box); at < area; at++)
        if (matcher->shadows[at] && !shadow_with_alpha(matcher->palette, picture->colours[at]))
            return;
    matcher->has_served_shadows = true;
}

static bool find_shadow(Matcher *matcher, size_t at, Pixel *shadow)
{
    const Palette *palette = matcher->palette;
    Colour colour = matcher->picture->colours[at];
    if (!may_be_shadow(colour) || palette->swatches[palette->shadow].role != ROLE_SHADOW)
        return false;
    if (!matcher->shadows)
        survey_shadows(matcher);
    const Swatch *kind = shadow_with_alpha(palette, colour);
    bool is_exact = kind && same_rgb(kind->colour, colour);
    bool keeps_kind = kind && (is_exact || matcher->has_served_shadows);
    *shadow = keeps_kind ? (Pixel)(kind - palette->swatches) : palette->shadow;
    return is_exact || matcher->shadows[at];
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

    if (matcher->part->takes_indices) {
        Pixel index = picture->indices[at];
        if (palette->swatches[index].role == ROLE_INVISIBLE)
            return old->role == ROLE_INVISIBLE && !matcher->is_new_frame ? was : index;
        return colour.a ? index : unseen;
    }
    if (!colour.a)
        return unseen;
    if (old->role != ROLE_INVISIBLE && shows_entry(colour, old))
        return was;
    const Swatch *used = matcher->is_new_frame ? NULL : map_get(matcher->used, key_of_rgb(colour));
    if (used && shows_entry(colour, used))
        return (Pixel)(used - palette->swatches);
    if (old->role == ROLE_SHADOW && colour.a == old->colour.a)
        return was;
    if (colour.a < FAINTEST_VISIBLE)
        return unseen;
    Pixel shadow;
    if (find_shadow(matcher, at, &shadow))
        return shadow;
    return guess_paint(matcher, at, old->range);
}
