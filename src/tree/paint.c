/* Cutting a saved picture back into the stored frames that it was made of. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/match.h"
#include "creaturefs/image/sprite_patch.h"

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
    Rect box;          /* all that was or may now be drawn */
    size_t difference; /* how many pixels have changed */
} Painting;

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
            painting->difference++;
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

/* Gives a stored frame new pixels, or adds one. `was` is NULL for a new frame. */
static bool put_frame(Tree *tree, const Cel *cel, const Bitmap *was, const Bitmap *now, Save *save,
                      Error *error)
{
    SCOPED Sprite *latest = tree_sprite_latest(tree, cel->sprite, error);
    if (!latest)
        return false;
    if (was && cel->frame >= latest->frame_count)
        return FAIL(error, EINVAL, "%s has no frame %u any more", cel->sprite.file, cel->frame);
    const Sprite *stored = sprite_stored(latest);
    SCOPED Bitmap *whole =
        stored->kind->complete ? stored->kind->complete(latest, cel->frame, was, now) : hold(now);
    if (!rect_check(whole->box, error))
        return false;
    if (cel->frame < latest->frame_count) {
        SCOPED Bitmap *there = sprite_decode(latest, cel->frame, error);
        if (there && bitmap_equal(there, whole))
            return true;
    }
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, cel->frame, whole);
    return save_patch(tree, save, cel->sprite, patch, error);
}

/* A frame that shows twice in one picture takes the edits of its first place. */
static bool put_part(Tree *tree, const Part *part, const Cel *end, Map *done, Save *save,
                     Error *error)
{
    for (const Cel *cel = part->cel; cel < end && (cel == part->cel || cel->role == CEL_TWIN);
         cel++) {
        uint64_t key = hash_pointer(cel->frame, cel->sprite.file);
        if (map_get(done, key))
            continue;
        map_put(done, key, cel);
        SCOPED Bitmap *was = unplace(part->was, cel);
        SCOPED Bitmap *now = unplace(part->now ? part->now : part->was, cel);
        if (!put_frame(tree, cel, was, now, save, error))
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

bool paint_step(Tree *tree, const Sequence *sequence, const Step *step, const Picture *picture,
                Save *save, Error *error)
{
    SCOPED Painting *painting = NEW(Painting);
    painting->picture = picture;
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
    save->difference += painting->difference;

    SCOPED Map *done = map_new();
    const Cel *end = &sequence->cels[step->first_cel] + step->cel_count;
    for (const Part *part = painting->parts; part < painting->parts + painting->count; part++)
        if ((part->changed || save->repeated) && !put_part(tree, part, end, done, save, error))
            return false;
    warn_of_poor_colours(painting, save);
    warn_of_trimming(painting, sequence->canvas, save);
    return true;
}

/* A file that was started from nothing takes the palette of its first frame, where that has one. */
static bool take_first_palette(Tree *tree, SpriteName name, const Picture *picture, Save *save,
                               Error *error)
{
    SCOPED Sprite *sprite = tree_sprite_latest(tree, name, error);
    if (!sprite)
        return false;
    if (!sprite->palette_is_stock || sprite->frame_count)
        return true;
    ColourEdit edits[PALETTE_INDEXED_MAX];
    SCOPED Blob *patch = blob_new();
    for (size_t i = 0, count = palette_edits_for(picture, sprite->palette, edits); i < count; i++)
        patch_set_colour(patch, edits[i]);
    return save_patch(tree, save, name, patch, error);
}

bool paint_new_frame(Tree *tree, SpriteName name, size_t frame, const Picture *picture, Save *save,
                     Error *error)
{
    if (!take_first_palette(tree, name, picture, save, error))
        return false;
    SCOPED Sprite *sprite = tree_sprite_latest(tree, name, error);
    if (!sprite)
        return false;
    if (!sprite->palette)
        return FAIL(error, EACCES, "%s: %s", name.file, sprite->kind->why_read_only);
    if (frame > sprite->frame_count)
        return FAIL(error, EINVAL, "the next frame of %s is number %zu", name.file,
                    sprite->frame_count);
    SCOPED Painting *painting = NEW(Painting);
    painting->picture = picture;
    Cel cel = {.sprite = name, .frame = (uint32_t)frame};
    add_part(painting, &cel, bitmap_new((Rect){0}, sprite->palette));
    match_pixels(painting);
    save->difference += painting->difference;
    warn_of_poor_colours(painting, save);
    const Part *part = painting->parts;
    SCOPED Bitmap *now = unplace(part->now ? part->now : part->was, &cel);
    return put_frame(tree, &cel, NULL, now, save, error);
}
