/* A soft edge is thin, fades outwards and hugs paint. So a shadow starts where dark, translucent
 * pixels are clear of paint and either thick or hard-edged, and it spreads from there. */
#include "shadow.h"

#include "creaturefs/image/nearest.h"

/* Squared: neighbours within one shadow differ by less, and those along a soft edge by more. */
#define SAME_SHADE (6 * 6)
/* Beside paint, a pixel whose alpha is this much above the shadow's is mostly that paint's edge. */
#define EDGE_STEP 48

static const struct {
    int x, y;
} around[] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}};

typedef struct {
    int x, y;
} PixelPlace;

typedef struct {
    const Picture *picture;
    bool *is_shadow;
    PixelPlace *found; /* those from which it has yet to spread */
    size_t count;
} ShadowSearch;

static Colour colour_at(const Picture *picture, int x, int y)
{
    return rect_contains(picture->box, x, y) ? picture->colours[rect_index(picture->box, x, y)]
                                             : (Colour){0};
}

static bool touches_paint(const Picture *picture, int x, int y)
{
    for (size_t i = 0; i < COUNT_OF(around); i++) {
        Colour next = colour_at(picture, x + around[i].x, y + around[i].y);
        if (next.a >= FAINTEST_VISIBLE && !may_be_shadow(next))
            return true;
    }
    return false;
}

static bool starts_shadow(const Picture *picture, int x, int y)
{
    uint8_t alpha = colour_at(picture, x, y).a;
    bool is_thick = true, is_hard_edged = true;
    for (size_t i = 0; i < COUNT_OF(around); i++) {
        Colour next = colour_at(picture, x + around[i].x, y + around[i].y);
        is_thick &= may_be_shadow(next);
        is_hard_edged &= !next.a || (next.a == alpha && may_be_shadow(next));
    }
    return is_thick || is_hard_edged;
}

static void mark(ShadowSearch *search, int x, int y)
{
    search->is_shadow[rect_index(search->picture->box, x, y)] = true;
    search->found[search->count++] = (PixelPlace){x, y};
}

/* Along paint it spreads only in its own shade, or it would climb the edge of a dark leg. */
static void spread(ShadowSearch *search, PixelPlace from)
{
    const Picture *picture = search->picture;
    Colour shade = colour_at(picture, from.x, from.y);
    for (size_t i = 0; i < COUNT_OF(around); i++) {
        int x = from.x + around[i].x, y = from.y + around[i].y;
        if (!rect_contains(picture->box, x, y) || search->is_shadow[rect_index(picture->box, x, y)])
            continue;
        Colour next = colour_at(picture, x, y);
        if (!may_be_shadow(next))
            continue;
        if (colour_distance_with_alpha(next, shade) <= SAME_SHADE ||
            (!touches_paint(picture, from.x, from.y) &&
             (next.a <= shade.a + EDGE_STEP || !touches_paint(picture, x, y))))
            mark(search, x, y);
    }
}

bool *find_shadows(const Picture *picture)
{
    Rect box = picture->box, drawn = picture_bounds(picture);
    SCOPED PixelPlace *found = object_new(rect_area(drawn) * sizeof *found);
    ShadowSearch search = {picture, object_new(rect_area(box)), found, 0};
    for (int y = drawn.y; y < drawn.y + drawn.height; y++) {
        size_t at = rect_index(box, drawn.x, y);
        for (int x = drawn.x; x < drawn.x + drawn.width; x++, at++) {
            if (!may_be_shadow(picture->colours[at]) || search.is_shadow[at] ||
                !starts_shadow(picture, x, y))
                continue;
            mark(&search, x, y);
            while (search.count)
                spread(&search, search.found[--search.count]);
        }
    }
    return search.is_shadow;
}
