/* Cutting a saved picture back into the stored frames that it was made of. */
#include "internal.h"

#include "creaturefs/image/match.h"

#include <limits.h>
#include <string.h>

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
    Rect box; /* all that was or may now be drawn */
} Painting;

typedef struct {
    SpriteName sprite;
    FrameEdit edit;
} Stroke;

/* An object. */
typedef struct {
    Stroke *items;
    size_t count;
} Strokes;

/* Invisible indices count, since a new frame takes them. */
static Rect picture_bounds(const Picture *picture)
{
    Rect box = picture->box, bounds = {0};
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            size_t at = rect_index(box, x, y);
            if ((picture->colours[at].a || (picture->indices && picture->indices[at])) &&
                !rect_contains(bounds, x, y))
                bounds = rect_union(bounds, (Rect){x, y, 1, 1});
        }
    }
    return bounds;
}

static void add_part(Painting *painting, const Cel *cel, const Bitmap *was)
{
    bool is_new = rect_is_empty(bitmap_bounds(was));
    Matcher *matcher = matcher_new(painting->picture, was->palette, is_new);
    APPEND(painting, painting->parts, painting->count) =
        (Part){cel, object_adopt(painting, was), NULL, object_adopt(painting, matcher), false};
    painting->box = rect_union(painting->box, was->box);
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
static Part *owner_of(const Painting *painting, int x, int y)
{
    Part *nearest = painting->parts;
    for (size_t i = painting->count; painting->count > 1 && i--;) {
        Part *part = &painting->parts[i];
        if (bitmap_at(part->was, x, y) != part->was->blank)
            return part;
        if (distance_to(part->was->box, x, y) < distance_to(nearest->was->box, x, y))
            nearest = part;
    }
    return nearest;
}

static void set_pixel(Painting *painting, Part *part, size_t at, Pixel value)
{
    if (!part->now)
        part->now = object_adopt(painting, bitmap_reframe(part->was, painting->box));
    part->changed |= part->now->pixels[at] != value;
    part->now->pixels[at] = value;
}

static void match_pixels(Painting *painting)
{
    Rect box = painting->box = rect_union(painting->box, picture_bounds(painting->picture));
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            Part *owner = owner_of(painting, x, y);
            Pixel was = bitmap_at(owner->was, x, y), now = matcher_pixel(owner->matcher, x, y, was);
            if (now == was)
                continue;
            set_pixel(painting, owner, rect_index(box, x, y), now);
            /* What is erased must not let a part behind it show through. */
            for (Part *behind = painting->parts; now == owner->was->blank && behind < owner;
                 behind++)
                if (bitmap_at(behind->was, x, y) != behind->was->blank)
                    set_pixel(painting, behind, rect_index(box, x, y), behind->was->blank);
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

static bool add_stroke(Strokes *strokes, const Cel *cel, const Part *part, Error *error)
{
    for (size_t i = 0; i < strokes->count; i++)
        if (strokes->items[i].sprite.file == cel->sprite.file &&
            strokes->items[i].edit.frame == cel->frame)
            return true;
    FrameEdit edit = {cel->frame, object_adopt(strokes, unplace(part->was, cel)),
                      object_adopt(strokes, unplace(part->now ? part->now : part->was, cel))};
    APPEND(strokes, strokes->items, strokes->count) = (Stroke){cel->sprite, edit};
    return rect_check(edit.now->box, error);
}

static bool put_rebuilt(const Sprite *sprite, Name file, const FrameEdit *edits, size_t count,
                        Save *save, Error *error)
{
    if (!sprite->kind->rebuild)
        return FAIL(error, EACCES, "%s: %s", file, sprite->kind->why_read_only);
    Blob *content = sprite->kind->rebuild(sprite, edits, count, error);
    if (content)
        save_put(save, file, content);
    return content || FAIL_IN(error, "%s", file);
}

/* Each file is rebuilt once, with all its strokes. */
static bool apply_strokes(Tree *tree, Strokes *strokes, Save *save, Error *error)
{
    FrameEdit *edits = object_alloc(strokes, strokes->count, sizeof *edits);
    for (size_t i = 0; i < strokes->count; i++) {
        SpriteName name = strokes->items[i].sprite;
        size_t count = 0;
        for (size_t j = i; name.file && j < strokes->count; j++) {
            if (strokes->items[j].sprite.file == name.file) {
                edits[count++] = strokes->items[j].edit;
                strokes->items[j].sprite.file = NULL;
            }
        }
        SCOPED Sprite *sprite = count ? tree_sprite_latest(tree, name, error) : NULL;
        if (count && (!sprite || !put_rebuilt(sprite, name.file, edits, count, save, error)))
            return false;
    }
    return true;
}

static void warn_of_poor_colours(const Painting *painting, Save *save)
{
    for (size_t i = 0; i < painting->count; i++) {
        size_t poor = matcher_poor_count(painting->parts[i].matcher);
        if (poor)
            save_warn(save,
                      "%zu pixels have no close colour in the game; see _sprites/%s/palette.gpl",
                      poor, painting->parts[i].cel->sprite.file);
    }
}

static Rect visible_bounds(const Bitmap *bitmap)
{
    SCOPED Bitmap *visible = bitmap_new(bitmap->box, NULL);
    bitmap_draw(visible, bitmap, bitmap->palette);
    return bitmap_bounds(visible);
}

static void warn_of_trimming(const Painting *painting, Rect canvas, Save *save)
{
    Rect saved = painting->picture->box, was = {0}, now = {0};
    if (saved.width >= canvas.width && saved.height >= canvas.height)
        return;
    for (size_t i = 0; i < painting->count; i++) {
        const Part *part = &painting->parts[i];
        was = rect_union(was, visible_bounds(part->was));
        now = rect_union(now, visible_bounds(part->now ? part->now : part->was));
    }
    if (!rect_is_empty(was) && !rect_is_empty(now))
        save_warn(
            save,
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

bool paint_step(Tree *tree, const Sequence *sequence, const Step *step, Save *save, Error *error)
{
    SCOPED Painting *painting = NEW(Painting);
    if (!(painting->picture = object_adopt(painting, png_read(save->content, error))))
        return false;
    for (size_t i = 0; i < step->cel_count; i++) {
        const Cel *cel = &sequence->cels[step->first_cel + i];
        if (cel->role != CEL_ART)
            continue;
        const Bitmap *was = cel_decode(tree, step, cel, FOR_FRAMES, error);
        if (!was)
            return false;
        add_part(painting, cel, was);
    }
    if (!painting->count)
        return check_untouched(tree, sequence, step, painting->picture, error);
    match_pixels(painting);

    SCOPED Strokes *strokes = NEW(Strokes);
    const Cel *end = &sequence->cels[step->first_cel] + step->cel_count;
    for (size_t i = 0; i < painting->count; i++) {
        const Part *part = &painting->parts[i];
        for (const Cel *cel = part->cel; (part->changed || save->repeated) && cel < end &&
                                         (cel == part->cel || cel->role == CEL_TWIN);
             cel++)
            if (!add_stroke(strokes, cel, part, error))
                return false;
    }
    warn_of_poor_colours(painting, save);
    warn_of_trimming(painting, sequence->canvas, save);
    return apply_strokes(tree, strokes, save, error);
}

/* A file that was started from nothing takes the palette of its first frame, where that has one. */
static Sprite *with_palette_of(Tree *tree, SpriteName name, const Sprite *sprite,
                               const Picture *picture, Error *error)
{
    ColourEdit edits[PALETTE_INDEXED_MAX];
    bool is_open = sprite->palette_is_stock && !sprite->frame_count && sprite->kind->recolour;
    size_t count = is_open ? palette_edits_for(picture, sprite->palette, edits) : 0;
    if (!count)
        return hold(sprite);
    SCOPED Blob *content = sprite->kind->recolour(sprite, edits, count, error);
    return content ? tree_sprite_from(tree, name, content, error) : NULL;
}

bool paint_new_frame(Tree *tree, SpriteName name, size_t frame, Save *save, Error *error)
{
    SCOPED Painting *painting = NEW(Painting);
    painting->picture = object_adopt(painting, png_read(save->content, error));
    SCOPED Sprite *latest = painting->picture ? tree_sprite_latest(tree, name, error) : NULL;
    SCOPED Sprite *sprite =
        latest ? with_palette_of(tree, name, latest, painting->picture, error) : NULL;
    if (!sprite)
        return false;
    if (!sprite->palette)
        return FAIL(error, EACCES, "%s: %s", name.file, sprite->kind->why_read_only);
    if (frame > sprite->frame_count)
        return FAIL(error, EINVAL, "the next frame of %s is number %zu", name.file,
                    sprite->frame_count);
    Cel cel = {.sprite = name};
    add_part(painting, &cel, bitmap_new((Rect){0}, sprite->palette));
    match_pixels(painting);
    warn_of_poor_colours(painting, save);
    const Part *part = painting->parts;
    SCOPED Bitmap *now = unplace(part->now ? part->now : part->was, &cel);
    return rect_check(now->box, error) &&
           put_rebuilt(sprite, name.file, &(FrameEdit){frame, NULL, now}, 1, save, error);
}
