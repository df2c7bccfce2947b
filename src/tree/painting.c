/* Cutting a saved picture back into the stored frames that it was made of. */
#include "internal.h"

#include "creaturefs/image/match.h"
#include "creaturefs/tree/paint.h"

#include <limits.h>

/* One stored frame under the picture. Its bitmaps are in the picture's coordinates. */
typedef struct {
    const Cel *cel;
    const Bitmap *was;
    Bitmap *now;
    Matcher *matcher;
    bool changed;
} Part;

/* An object. */
typedef struct {
    const Picture *picture;
    Part *parts;
    size_t count;
    Rect box;          /* all that was or may now be drawn */
    size_t difference; /* how many pixels have changed */
} Cutting;

static void add_part(Cutting *cutting, const Cel *cel, const Bitmap *was)
{
    bool is_new = rect_is_empty(bitmap_bounds(was));
    Matcher *matcher = matcher_new(cutting->picture, was->palette, is_new);
    APPEND(cutting, cutting->parts, cutting->count) =
        (Part){cel, object_adopt(cutting, was), NULL, object_adopt(cutting, matcher), false};
    cutting->box = rect_union(cutting->box, was->box);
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
static Part *owner_of(const Cutting *cutting, int x, int y)
{
    Part *nearest = cutting->parts;
    for (size_t i = cutting->count; cutting->count > 1 && i--;) {
        Part *part = &cutting->parts[i];
        if (bitmap_at(part->was, x, y) != part->was->blank)
            return part;
        if (distance_to(part->was->box, x, y) < distance_to(nearest->was->box, x, y))
            nearest = part;
    }
    return nearest;
}

static void set_pixel(Cutting *cutting, Part *part, size_t at, Pixel value)
{
    if (!part->now)
        part->now = object_adopt(cutting, bitmap_reframe(part->was, cutting->box));
    part->changed |= part->now->pixels[at] != value;
    part->now->pixels[at] = value;
}

static void match_pixels(Cutting *cutting)
{
    Rect box = cutting->box = rect_union(cutting->box, picture_bounds(cutting->picture));
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Part *owner = owner_of(cutting, x, y);
            Pixel was = bitmap_at(owner->was, x, y), now = matcher_pixel(owner->matcher, x, y, was);
            if (now == was)
                continue;
            cutting->difference++;
            set_pixel(cutting, owner, rect_index(box, x, y), now);
            /* What is erased must not let a part behind it show through. */
            for (Part *behind = cutting->parts; now == owner->was->blank && behind < owner;
                 behind++)
                if (bitmap_at(behind->was, x, y) != behind->was->blank)
                    set_pixel(cutting, behind, rect_index(box, x, y), behind->was->blank);
        }
    }
}

/* Back from the picture's coordinates to the frame's own. */
static Bitmap *unplace(const Bitmap *placed, const Cel *cel)
{
    Bitmap *bitmap = bitmap_crop(placed);
    if (rect_is_empty(bitmap->box))
        return bitmap;
    bitmap->box.x -= cel->dx;
    bitmap->box.y -= cel->dy;
    if (cel->mirrored)
        bitmap_mirror(bitmap);
    return bitmap;
}

static PRINTF_LIKE(2) void warn(Painting *painting, const char *format, ...)
{
    Blob *text = object_adopt(painting, blob_new());
    BLOB_PRINT_REST(text, format);
    APPEND(painting, painting->warnings, painting->warning_count) = blob_text(text);
}

static void warn_of_poor_colours(const Cutting *cutting, Painting *painting)
{
    for (size_t i = 0; i < cutting->count; i++) {
        size_t poor = matcher_poor_count(cutting->parts[i].matcher);
        if (poor)
            warn(painting,
                 "%zu pixels have no close colour in the game; see _sprites/%s/palette.gpl", poor,
                 cutting->parts[i].cel->sprite.file);
    }
}

static Rect visible_bounds(const Bitmap *bitmap)
{
    SCOPED Bitmap *visible = bitmap_new(bitmap->box, NULL);
    bitmap_draw(visible, bitmap, bitmap->palette);
    return bitmap_bounds(visible);
}

static void warn_of_trimming(const Cutting *cutting, Rect canvas, Painting *painting)
{
    Rect saved = cutting->picture->box, was = {0}, now = {0};
    if (saved.width >= canvas.width && saved.height >= canvas.height)
        return;
    for (size_t i = 0; i < cutting->count; i++) {
        const Part *part = &cutting->parts[i];
        was = rect_union(was, visible_bounds(part->was));
        now = rect_union(now, visible_bounds(part->now ? part->now : part->was));
    }
    if (!rect_is_empty(was) && !rect_is_empty(now))
        warn(painting,
             "it is %dx%d, smaller than the %dx%d served. Its middle is the ground point, so the "
             "drawing shifted by (%+d, %+d); if it was trimmed, run creaturefs undo",
             saved.width, saved.height, canvas.width, canvas.height, now.x - was.x, now.y - was.y);
}

/* For a step with nothing to edit: only the picture that was served may be saved. */
static bool check_untouched(Tree *tree, const Sequence *sequence, const Step *step,
                            const Picture *picture, Error *error)
{
    SCOPED Bitmap *served = step_draw(tree, sequence, step, FOR_FRAMES, error);
    Rect box = picture_bounds(picture);
    for (int y = box.y; served && y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (picture->colours[rect_index(picture->box, x, y)].a &&
                !colour_of(served->palette, bitmap_at(served, x, y)).a)
                return FAIL(
                    error, EINVAL,
                    "this picture only stands for \"nothing here\", and has no frame of its "
                    "own; add one in /_sprites and put its number into the animation");
    return served != NULL;
}

static void add_cel(Painting *painting, const Part *part, const Cel *cel)
{
    const Bitmap *was = object_adopt(painting, unplace(part->was, cel));
    const Bitmap *now = part->changed ? object_adopt(painting, unplace(part->now, cel)) : was;
    APPEND(painting, painting->cels, painting->cel_count) =
        (PaintedCel){*cel, was, now, part->changed, matcher_takes_indices(part->matcher)};
}

/* `end` follows the last cel that may be a part's twin. */
static Painting *finish(Cutting *cutting, const Cel *end)
{
    Painting *painting = NEW(Painting);
    match_pixels(cutting);
    painting->difference = cutting->difference;
    for (const Part *part = cutting->parts; part < cutting->parts + cutting->count; part++) {
        add_cel(painting, part, part->cel);
        for (const Cel *twin = part->cel + 1; twin < end && twin->role == CEL_TWIN; twin++)
            add_cel(painting, part, twin);
    }
    warn_of_poor_colours(cutting, painting);
    return painting;
}

Painting *match_step(Tree *tree, const Sequence *sequence, const Step *step, const Picture *picture,
                     Rect served, Error *error)
{
    SCOPED Cutting *cutting = NEW(Cutting);
    cutting->picture = picture;
    for (size_t i = 0; i < step->cel_count; i++) {
        const Cel *cel = &sequence->cels[step->first_cel + i];
        if (cel->role != CEL_ART)
            continue;
        const Bitmap *was = cel_decode(tree, step, cel, FOR_FRAMES, error);
        if (!was)
            return NULL;
        add_part(cutting, cel, was);
    }
    if (!cutting->count)
        return check_untouched(tree, sequence, step, picture, error) ? NEW(Painting) : NULL;
    Painting *painting = finish(cutting, &sequence->cels[step->first_cel] + step->cel_count);
    warn_of_trimming(cutting, served, painting);
    return painting;
}

Painting *match_new_frame(Tree *tree, Cel cel, const Picture *picture, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite_latest(tree, cel.sprite, error);
    if (!sprite)
        return NULL;
    if (!sprite->palette)
        return FAIL_NULL(error, EACCES, "%s: %s", cel.sprite.file, sprite->kind->why_read_only);
    SCOPED Cutting *cutting = NEW(Cutting);
    cutting->picture = picture;
    add_part(cutting, &cel, bitmap_new((Rect){0}, sprite->palette));
    Painting *painting = finish(cutting, &cel + 1);
    painting->cels->was = NULL;
    painting->cels->changed = true;
    return painting;
}
