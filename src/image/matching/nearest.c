/* The colour cube is cut into cells. When one is first asked about, it lists the few entries that
 * can be nearest to any colour in it. */
#include "creaturefs/image/nearest.h"

#include <limits.h>

#define CELL_SIDE 8
#define CELLS_ACROSS (256 / CELL_SIDE)
#define MEMO_BITS 15
#define END_OF_LIST UINT16_MAX

typedef struct {
    Pixel first, end;
} NearestSpan;

typedef struct {
    Pixel colour;
    Pixel answer_plus_one; /* 0 in a free slot */
} Memo;

struct Nearest {
    const Palette *palette;
    int alpha_slack; /* how much alpha can add to one entry's distance and not to another's */
    NearestSpan ranges[UINT8_MAX + 1];
    uint16_t *lists;
    size_t list_size;
    uint32_t cells[CELLS_ACROSS][CELLS_ACROSS][CELLS_ACROSS]; /* 0, or where its list starts + 1 */
    Memo memos[1 << MEMO_BITS];
};

Nearest *nearest_new(const Palette *palette)
{
    Nearest *nearest = NEW(Nearest);
    nearest->palette = object_adopt(nearest, hold(palette));
    for (Pixel i = 0; i < palette->count; i++) {
        const Swatch *swatch = &palette->swatches[i];
        if (swatch->role != ROLE_PAINT)
            continue;
        NearestSpan *range = &nearest->ranges[swatch->range];
        *range = (NearestSpan){range->end ? range->first : i, i + 1};
        if (swatch->colour.a != 255)
            nearest->alpha_slack = 255 * 255;
    }
    return nearest;
}

const Palette *nearest_palette(const Nearest *nearest)
{
    return nearest->palette;
}

/* The squared distances from a colour to the nearest and the farthest point of a cell. */
typedef struct {
    int least, most;
} Reach;

static void add_channel(Reach *reach, int value, int inside)
{
    int low = inside - inside % CELL_SIDE, high = low + CELL_SIDE - 1;
    int least = MAX(MAX(low - value, value - high), 0), most = MAX(value - low, high - value);
    reach->least += least * least;
    reach->most += most * most;
}

static Reach reach_of(Colour colour, Colour inside)
{
    Reach reach = {0, 0};
    add_channel(&reach, colour.r, inside.r);
    add_channel(&reach, colour.g, inside.g);
    add_channel(&reach, colour.b, inside.b);
    return reach;
}

static void list_candidates(Nearest *nearest, Colour inside)
{
    const Swatch *swatches = nearest->palette->swatches;
    size_t count = nearest->palette->count;
    int enough = INT_MAX;
    for (size_t i = 0; i < count; i++) {
        int most = reach_of(swatches[i].colour, inside).most + nearest->alpha_slack;
        if (swatches[i].role == ROLE_PAINT)
            enough = MIN(enough, most);
    }
    for (size_t i = 0; i < count; i++)
        if (swatches[i].role == ROLE_PAINT && reach_of(swatches[i].colour, inside).least <= enough)
            APPEND(nearest, nearest->lists, nearest->list_size) = (uint16_t)i;
    APPEND(nearest, nearest->lists, nearest->list_size) = END_OF_LIST;
}

static Pixel search_cell(Nearest *nearest, Colour colour)
{
    uint32_t *cell =
        &nearest->cells[colour.r / CELL_SIDE][colour.g / CELL_SIDE][colour.b / CELL_SIDE];
    if (!*cell) {
        *cell = (uint32_t)nearest->list_size + 1;
        list_candidates(nearest, colour);
    }
    const Swatch *swatches = nearest->palette->swatches;
    Pixel best = nearest->palette->transparent;
    int least = INT_MAX;
    for (const uint16_t *entry = nearest->lists + *cell - 1; *entry != END_OF_LIST; entry++) {
        int apart = colour_distance_with_alpha(swatches[*entry].colour, colour);
        best = apart < least ? *entry : best;
        least = MIN(apart, least);
    }
    return best;
}

Pixel nearest_paint(Nearest *nearest, Colour colour)
{
    Memo *memo = &nearest->memos[pixel_of(colour) * 0x9E3779B1U >> (32 - MEMO_BITS)];
    if (!memo->answer_plus_one || memo->colour != pixel_of(colour))
        *memo = (Memo){pixel_of(colour), search_cell(nearest, colour) + 1};
    return memo->answer_plus_one - 1;
}

Pixel nearest_in_range(const Nearest *nearest, Colour colour, uint8_t range)
{
    Pixel best = nearest->palette->transparent;
    int least = INT_MAX;
    for (Pixel i = nearest->ranges[range].first; i < nearest->ranges[range].end; i++) {
        const Swatch *swatch = &nearest->palette->swatches[i];
        int apart = colour_distance_with_alpha(swatch->colour, colour);
        if (swatch->role == ROLE_PAINT && swatch->range == range && apart < least) {
            least = apart;
            best = i;
        }
    }
    return best;
}
