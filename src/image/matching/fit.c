/* Median cut, refined by k-means. All sums are whole numbers, so that every machine gives the same
 * palette. */
#include "creaturefs/image/fit.h"

#include "shadow.h"

#include "creaturefs/image/nearest.h"

#include <string.h>

#define SLOT_BITS 15
#define SLOT_COUNT (1U << SLOT_BITS)
#define MOST_BINS (SLOT_COUNT / 2)
#define REFINEMENTS 6

/* Some pixels, and the sums of their channels. */
typedef struct {
    uint64_t count, sums[3];
} Cluster;

struct Histogram {
    Picture first; /* only its table */
    bool has_pictures;
    /* Colours are told apart exactly, until there are so many that low bits have to be ignored. */
    Pixel ignored_bits;
    size_t bin_count;
    Pixel keys[SLOT_COUNT]; /* 0 in a free slot */
    Cluster bins[SLOT_COUNT];
};

static void cluster_add(Cluster *cluster, const Cluster *more)
{
    cluster->count += more->count;
    for (int channel = 0; channel < 3; channel++)
        cluster->sums[channel] += more->sums[channel];
}

static uint8_t mean_of(const Cluster *cluster, int channel)
{
    return (uint8_t)((cluster->sums[channel] + cluster->count / 2) / MAX(cluster->count, 1));
}

static Colour mean_colour(const Cluster *cluster)
{
    return (Colour){mean_of(cluster, 0), mean_of(cluster, 1), mean_of(cluster, 2), 255};
}

/* Counting */

Histogram *histogram_new(void)
{
    return NEW(Histogram);
}

static Cluster *bin_of(Histogram *histogram, Colour colour)
{
    Pixel key = (pixel_of(colour) & ~histogram->ignored_bits) | 0xFF000000;
    size_t slot = key * 0x9E3779B1U >> (32 - SLOT_BITS);
    while (histogram->keys[slot] && histogram->keys[slot] != key)
        slot = (slot + 1) % SLOT_COUNT;
    histogram->bin_count += !histogram->keys[slot];
    histogram->keys[slot] = key;
    return &histogram->bins[slot];
}

static Cluster *list_bins(const Histogram *histogram)
{
    Cluster *bins = object_new(histogram->bin_count * sizeof *bins);
    for (size_t slot = 0, count = 0; slot < SLOT_COUNT; slot++)
        if (histogram->keys[slot])
            bins[count++] = histogram->bins[slot];
    return bins;
}

static void coarsen(Histogram *histogram)
{
    SCOPED Cluster *bins = list_bins(histogram);
    size_t count = histogram->bin_count;
    memset(histogram->keys, 0, sizeof histogram->keys);
    memset(histogram->bins, 0, sizeof histogram->bins);
    histogram->bin_count = 0;
    histogram->ignored_bits = histogram->ignored_bits << 1 | 0x010101;
    for (size_t i = 0; i < count; i++)
        cluster_add(bin_of(histogram, mean_colour(&bins[i])), &bins[i]);
}

void histogram_add(Histogram *histogram, const Picture *picture)
{
    if (!histogram->has_pictures) {
        memcpy(histogram->first.table, picture->table, sizeof picture->table);
        histogram->first.table_count = picture->table_count;
    }
    histogram->has_pictures = true;
    for (size_t at = 0, area = rect_area(picture->box); at < area; at++) {
        Colour colour = picture->colours[at];
        if (colour.a < FAINTEST_VISIBLE)
            continue;
        /* A shadow needs no paint, but the same colour in a soft edge does, so it counts once. */
        Cluster *bin = bin_of(histogram, colour);
        if (bin->count && may_be_shadow(colour))
            continue;
        cluster_add(bin, &(Cluster){1, {colour.r, colour.g, colour.b}});
        if (histogram->bin_count > MOST_BINS)
            coarsen(histogram);
    }
}

/* Median cut */

/* A stretch of the bins, with the cut that would lessen its error most. */
typedef struct {
    Cluster *bins;
    size_t count;
    Cluster all;
    uint64_t gain; /* 0 if it cannot be cut */
    int channel, last_below;
} Box;

/* By how much the squared error falls when `below` is parted from the rest; at least 1. */
static uint64_t gain_of(const Cluster *below, const Cluster *all)
{
    uint64_t above = all->count - below->count, apart = 0;
    for (int channel = 0; channel < 3; channel++) {
        int64_t sixteenths = (int64_t)(16 * below->sums[channel] / below->count) -
                             (int64_t)(16 * (all->sums[channel] - below->sums[channel]) / above);
        apart += (uint64_t)(sixteenths * sixteenths);
    }
    uint64_t fewer = MIN(below->count, above), share = 256 * (all->count - fewer) / all->count;
    return 1 + apart * share / 256 * fewer;
}

static void try_cuts(Box *box, int channel)
{
    Cluster levels[256] = {0}, below = {0};
    for (size_t i = 0; i < box->count; i++)
        cluster_add(&levels[mean_of(&box->bins[i], channel)], &box->bins[i]);
    for (int level = 0; level < 256; level++) {
        cluster_add(&below, &levels[level]);
        if (!levels[level].count || below.count == box->all.count)
            continue;
        uint64_t gain = gain_of(&below, &box->all);
        if (gain > box->gain) {
            box->gain = gain;
            box->channel = channel;
            box->last_below = level;
        }
    }
}

static Box box_of(Cluster *bins, size_t count)
{
    Box box = {.bins = bins, .count = count};
    for (size_t i = 0; i < count; i++)
        cluster_add(&box.all, &bins[i]);
    for (int channel = 0; channel < 3; channel++)
        try_cuts(&box, channel);
    return box;
}

/* Leaves the lower part in `box`, and returns the upper. */
static Box cut(Box *box)
{
    size_t below = 0;
    for (size_t i = 0; i < box->count; i++) {
        Cluster bin = box->bins[i];
        if (mean_of(&bin, box->channel) <= box->last_below) {
            box->bins[i] = box->bins[below];
            box->bins[below++] = bin;
        }
    }
    Box upper = box_of(box->bins + below, box->count - below);
    *box = box_of(box->bins, below);
    return upper;
}

static Palette *median_cut(Cluster *bins, size_t bin_count, size_t most)
{
    Box boxes[PALETTE_INDEXED_MAX] = {box_of(bins, bin_count)};
    size_t count = 1;
    while (count < most) {
        Box *best = boxes;
        for (Box *box = boxes; box < boxes + count; box++)
            best = box->gain > best->gain ? box : best;
        if (!best->gain)
            break;
        boxes[count++] = cut(best);
    }
    Palette *colours = palette_new(count);
    for (size_t i = 0; i < count; i++)
        colours->swatches[i].colour = mean_colour(&boxes[i].all);
    return colours;
}

/* K-means: each colour moves to the middle of the pixels that would get it. */
static void refine(Palette *colours, const Cluster *bins, size_t bin_count)
{
    Cluster clusters[PALETTE_INDEXED_MAX] = {0};
    SCOPED Nearest *nearest = nearest_new(colours);
    for (size_t i = 0; i < bin_count; i++)
        cluster_add(&clusters[nearest_paint(nearest, mean_colour(&bins[i]))], &bins[i]);
    for (size_t i = 0; i < colours->count; i++)
        if (clusters[i].count)
            colours->swatches[i].colour = mean_colour(&clusters[i]);
}

static Palette *choose_colours(Cluster *bins, size_t count, size_t most)
{
    if (!count || !most)
        return palette_new(0);
    Palette *colours = median_cut(bins, count, most);
    for (int round = 0; round < REFINEMENTS && colours->count < count; round++)
        refine(colours, bins, count);
    return colours;
}

/* From colours to a palette's entries */

/* Only a table that is transparent where the palette is can be taken index for index. A BMP has no
 * alpha, and says so by the colour. */
static bool brings_table(const Picture *picture, const Palette *palette)
{
    Colour clear = picture->table[palette->transparent];
    return palette->transparent < picture->table_count &&
           (!clear.a || same_rgb(clear, palette->swatches[palette->transparent].stored));
}

/* The transparent entry and the shadow keep their colours, unless the table has paint there. */
static size_t take_table(const Picture *picture, const Palette *palette, ColourEdit *edits)
{
    size_t count = 0;
    for (Pixel i = 0; i < MIN(picture->table_count, palette->count); i++) {
        const Swatch *old = &palette->swatches[i];
        Colour colour = picture->table[i];
        bool is_nudge = colour_distance(colour, old->stored) <= CLOSE_ENOUGH;
        if (!(old->role == ROLE_SHADOW && colour.a < 255) &&
            !(i == palette->transparent && is_nudge))
            edits[count++] = (ColourEdit){i, colour};
    }
    return count;
}

static bool is_special(const Palette *palette, Colour colour)
{
    for (size_t i = 0; i < palette->count; i++)
        if (palette->swatches[i].role != ROLE_PAINT &&
            same_rgb(palette->swatches[i].colour, colour))
            return true;
    return false;
}

/* Keeps the bins that the palette's paint does not serve, and returns their number. */
static size_t keep_unserved(Cluster *bins, size_t count, const Palette *palette)
{
    SCOPED Nearest *nearest = nearest_new(palette);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Colour colour = mean_colour(&bins[i]);
        const Swatch *best = &palette->swatches[nearest_paint(nearest, colour)];
        if (best->role != ROLE_PAINT || colour_distance(best->colour, colour) > CLOSE_ENOUGH)
            bins[kept++] = bins[i];
    }
    return kept;
}

size_t histogram_fit(const Histogram *histogram, const Palette *palette, ColourEdit *edits)
{
    size_t count = 0;
    bool has_paint = false;
    for (Pixel i = 0; i < MIN(palette->count, PALETTE_INDEXED_MAX); i++) {
        has_paint |= palette->swatches[i].role == ROLE_PAINT;
        if (palette->swatches[i].use == USE_SPARE)
            edits[count++].index = i;
    }
    if (!has_paint && brings_table(&histogram->first, palette))
        return take_table(&histogram->first, palette, edits);
    SCOPED Cluster *bins = list_bins(histogram);
    size_t bin_count = keep_unserved(bins, histogram->bin_count, palette);
    SCOPED Palette *colours = choose_colours(bins, bin_count, count);
    for (size_t i = 0; i < colours->count; i++) {
        edits[i].colour = colours->swatches[i].colour;
        /* With that very colour, the entry would be taken for the special one. */
        edits[i].colour.g ^= is_special(palette, edits[i].colour);
    }
    return colours->count;
}
