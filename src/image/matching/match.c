/* What is decided for a picture as a whole: which part owns a pixel, and whether the picture was
 * flattened or only moved. */
#include "flattened.h"
#include "pixel_match.h"

#include <limits.h>

void match_add_part(Match *match, const Bitmap *was, Nearest *nearest)
{
    APPEND(match, match->parts, match->part_count) =
        (MatchPart){.was = object_adopt(match, was), .nearest = object_adopt(match, nearest)};
}

static int distance_to(Rect box, int x, int y)
{
    if (rect_is_empty(box))
        return INT_MAX;
    int across = MAX(MAX(box.x - x, x - (box.x + box.width - 1)), 0);
    int down = MAX(MAX(box.y - y, y - (box.y + box.height - 1)), 0);
    return across * across + down * down;
}

/* The part that shows at a place, else the nearest. */
static size_t owner_of(const Match *match, int x, int y)
{
    size_t nearest = 0;
    for (size_t i = match->part_count; match->part_count > 1 && i--;) {
        const Bitmap *was = match->parts[i].was;
        if (bitmap_at(was, x, y) != was->blank)
            return i;
        if (distance_to(was->box, x, y) < distance_to(match->parts[nearest].was->box, x, y))
            nearest = i;
    }
    return nearest;
}

static const Swatch *old_swatch(const Match *match, int x, int y)
{
    const Bitmap *was = match->parts[owner_of(match, x, y)].was;
    return &was->palette->swatches[bitmap_at(was, x, y)];
}

/* Flattened pictures */

/* Whether the border is one colour. A served canvas is tight, so the old drawing may touch it, and
 * those places do not count. */
static bool find_ground(Match *match, const Picture *picture)
{
    Rect box = picture->box;
    bool is_found = false;
    for (int row = 0; row < box.height; row++) {
        int step = row == 0 || row == box.height - 1 ? 1 : MAX(box.width - 1, 1);
        for (int column = 0; column < box.width; column += step) {
            const Swatch *old = old_swatch(match, box.x + column, box.y + row);
            Colour colour = picture_at(picture, column, row);
            if (old->role != ROLE_INVISIBLE || old->use == USE_OUTLINE)
                continue;
            if (is_found && !same_rgb(colour, match->ground))
                return false;
            match->ground = colour;
            is_found = true;
        }
    }
    return is_found;
}

/* NULL unless that gives some transparency back. */
static Picture *restore_transparency(Match *match, const Picture *flat)
{
    Rect box = flat->box;
    SCOPED Picture *picture = NEW(Picture);
    picture->box = box;
    picture->colours = object_alloc(picture, rect_area(box), sizeof(Colour));
    size_t at = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++, at++)
            picture->colours[at] =
                unflatten(flat->colours[at], match->ground, old_swatch(match, x, y)->colour);
    return picture_is_solid(picture) ? NULL : hold(picture);
}

static const Picture *undo_flattening(Match *match, const Picture *picture, Rect served)
{
    if (match->parts->takes_indices || !picture_is_solid(picture))
        return picture;
    const Picture *restored = NULL;
    if (picture->box.width == served.width && picture->box.height == served.height &&
        find_ground(match, picture))
        restored = object_adopt(match, restore_transparency(match, picture));
    match->was_flattened = restored != NULL;
    match->is_solid = !restored;
    return restored ? restored : picture;
}

/* Pictures that are unedited, or only moved */

static bool is_visible(const Match *match, const Picture *picture, size_t at)
{
    const MatchPart *part = match->parts;
    if (part->takes_indices &&
        part->was->palette->swatches[picture->indices[at]].role == ROLE_INVISIBLE)
        return false;
    return picture->colours[at].a;
}

/* Nothing outside `box` is visible. */
static Rect drawn_bounds(const Match *match, const Picture *picture, Rect box)
{
    Rect bounds = {0};
    for (int y = box.y; y < box.y + box.height; y++) {
        size_t row = rect_index(picture->box, box.x, y), first = 0, end = (size_t)box.width;
        while (first < end && !is_visible(match, picture, row + first))
            first++;
        while (first < end && !is_visible(match, picture, row + end - 1))
            end--;
        bounds = rect_union(bounds, (Rect){box.x + (int)first, y, (int)(end - first), 1});
    }
    return bounds;
}

static bool shows_old_pixel(const Match *match, const Picture *picture, size_t at, int x, int y)
{
    const MatchPart *owner = &match->parts[owner_of(match, x, y)];
    Pixel was = bitmap_at(owner->was, x, y);
    const Swatch *old = &owner->was->palette->swatches[was];
    if (!is_visible(match, picture, at))
        return old->role == ROLE_INVISIBLE;
    if (old->role == ROLE_INVISIBLE)
        return false;
    return owner->takes_indices ? picture->indices[at] == was
                                : shows_entry(picture->colours[at], old);
}

/* Whether the picture has in `drawn` just what the parts have in `old`. */
static bool shows_the_same(const Match *match, const Picture *picture, Rect drawn, Rect old)
{
    if (rect_is_empty(old) || drawn.width != old.width || drawn.height != old.height)
        return false;
    for (int row = 0; row < old.height; row++) {
        size_t at = rect_index(picture->box, drawn.x, drawn.y + row);
        for (int column = 0; column < old.width; column++, at++)
            if (!shows_old_pixel(match, picture, at, old.x + column, old.y + row))
                return false;
    }
    return true;
}

static size_t count_differences(const Bitmap *was, const Bitmap *now)
{
    size_t count = 0;
    Rect box = rect_union(was->box, now->box);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            count += bitmap_at(was, x, y) != bitmap_at(now, x, y);
    return count;
}

/* Moving the stored values keeps even those that look alike, or cannot be seen. */
static bool take_as_move(Match *match, const Picture *picture, Rect bounds)
{
    Rect old = {0};
    for (size_t i = 0; i < match->part_count; i++)
        old = rect_union(old, bitmap_visible_bounds(match->parts[i].was));
    if (rect_is_empty(old))
        return false;
    Rect drawn = drawn_bounds(match, picture, bounds);
    if (!shows_the_same(match, picture, drawn, old))
        return false;
    for (size_t i = 0; (drawn.x != old.x || drawn.y != old.y) && i < match->part_count; i++) {
        MatchPart *part = &match->parts[i];
        Bitmap *moved = object_adopt(match, bitmap_crop(part->was));
        if (rect_is_empty(moved->box))
            continue;
        moved->box.x += drawn.x - old.x;
        moved->box.y += drawn.y - old.y;
        match->difference += count_differences(part->was, moved);
        part->now = moved;
    }
    return true;
}

/* Pixel by pixel */

typedef struct {
    Matcher *matcher;
    Bitmap *now; /* made at its first change */
} Cut;

static void set_pixel(Match *match, Cut *cuts, size_t part, Rect box, size_t at, Pixel value)
{
    if (!cuts[part].now)
        match->parts[part].now = cuts[part].now =
            object_adopt(match, bitmap_reframe(match->parts[part].was, box));
    cuts[part].now->pixels[at] = value;
}

static void match_pixel(Match *match, Cut *cuts, Rect box, int x, int y)
{
    size_t owner = owner_of(match, x, y), at = rect_index(box, x, y);
    const Bitmap *old = match->parts[owner].was;
    Pixel was = bitmap_at(old, x, y), now = matcher_pixel(cuts[owner].matcher, x, y, was);
    if (now == was)
        return;
    match->difference++;
    set_pixel(match, cuts, owner, box, at, now);
    /* What is erased must not let a part behind it show through. */
    for (size_t i = 0; now == old->blank && i < owner; i++) {
        const Bitmap *behind = match->parts[i].was;
        if (bitmap_at(behind, x, y) != behind->blank)
            set_pixel(match, cuts, i, box, at, behind->blank);
    }
}

static void match_pixels(Match *match, const Picture *picture, Rect bounds)
{
    SCOPED Cut *cuts = object_new(match->part_count * sizeof *cuts);
    Rect box = bounds;
    for (size_t i = 0; i < match->part_count; i++) {
        cuts[i].matcher = object_adopt(cuts, matcher_new(picture, &match->parts[i]));
        box = rect_union(box, match->parts[i].was->box);
    }
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            match_pixel(match, cuts, box, x, y);
}

void match_picture(Match *match, const Picture *picture, Rect served)
{
    for (size_t i = 0; i < match->part_count; i++)
        match->parts[i].takes_indices = gives_indices(picture, match->parts[i].was->palette);
    picture = undo_flattening(match, picture, served);
    Rect bounds = picture_bounds(picture);
    if (!take_as_move(match, picture, bounds))
        match_pixels(match, picture, bounds);
}
