/* Matching a picture against the stored frames of a step, and what the user is told of it. */
#include "internal.h"

#include "creaturefs/image/match.h"
#include "creaturefs/tree/paint.h"

static void *build_nearest(const void *palette, Error *error)
{
    (void)error;
    return nearest_new(palette);
}

static Nearest *nearest_for(Tree *tree, const Palette *palette, Error *error)
{
    static const CacheType tables = {.build = build_nearest};
    return cache_obtain(tree->cache, &tables, palette->digest, palette, error);
}

/* Takes over the hold on `was`. Spare entries may have got colours since it was shown. */
static bool add_part(Tree *tree, Match *match, const Cel *cel, const Bitmap *was, Error *error)
{
    SCOPED const Bitmap *given = was;
    const Palette *palette = was->palette;
    if (palette->spare_count) {
        const Sprite *latest = object_adopt(match, tree_sprite_latest(tree, cel->sprite, error));
        if (!latest)
            return false;
        if (latest->palette && latest->palette->spare_count < palette->spare_count)
            palette = latest->palette;
    }
    Nearest *nearest = nearest_for(tree, palette, error);
    if (nearest)
        match_add_part(match, hold(given), nearest);
    return nearest != NULL;
}

/* Warnings */

static PRINTF_LIKE(2) void warn(Painting *painting, const char *format, ...)
{
    Blob *text = object_adopt(painting, blob_new());
    BLOB_PRINT_REST(text, format);
    APPEND(painting, painting->warnings, painting->warning_count) = blob_text(text);
}

static void warn_of_lost_colours(const MatchPart *part, Name file, Painting *painting)
{
    const Tally *poor = &part->poor, *special = &part->special;
    if (poor->count)
        warn(painting,
             "%zu pixels, the first at (%d, %d), have no close colour in the game; see "
             "_sprites/%s/palette.gpl",
             poor->count, poor->column, poor->row, file);
    if (special->count)
        warn(painting,
             "%zu pixels, the first at (%d, %d), have the colour of a special entry (%u, %s) that "
             "this frame did not use, and got plain paint; to use it, paint in indexed mode",
             special->count, special->column, special->row, special->entry,
             swatch_purpose(&part->was->palette->swatches[special->entry]));
}

static void warn_of_trimming(const Match *match, Rect saved, Rect served, Painting *painting)
{
    if (saved.width >= served.width && saved.height >= served.height)
        return;
    Rect was = {0}, now = {0};
    for (const MatchPart *part = match->parts; part < match->parts + match->part_count; part++) {
        was = rect_union(was, bitmap_visible_bounds(part->was));
        now = rect_union(now, bitmap_visible_bounds(part->now ? part->now : part->was));
    }
    if (!rect_is_empty(was) && !rect_is_empty(now))
        warn(painting,
             "it is %dx%d, smaller than the %dx%d served. Its middle is the ground point, so the "
             "drawing shifted by (%+d, %+d); if it was trimmed, run creaturefs undo",
             saved.width, saved.height, served.width, served.height, now.x - was.x, now.y - was.y);
}

static bool warn_of_ground(Tree *tree, const Match *match, Rect saved, Rect served,
                           Painting *painting, Error *error)
{
    Colour ground = match->ground;
    if (match->was_flattened)
        warn(painting,
             "it was flattened onto the colour %u %u %u. Where the frame was transparent or shadow "
             "it stays so, and elsewhere that colour is paint; keep the alpha channel to erase",
             ground.r, ground.g, ground.b);
    if (!match->is_solid || saved.width < served.width || saved.height < served.height)
        return true;
    const Creature *creature;
    Name file = painting->cels->cel.sprite.file;
    Answer answer =
        store_version(tree->latest, file) ? find_owner(tree, file, &creature, error) : FOUND;
    if (answer == FOUND)
        warn(painting, "it has no transparent pixel, so the game draws the creature as a solid "
                       "box; give it a transparent background");
    return answer != UNREADABLE;
}

/* From a match to a painting */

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

static bool add_cel(Painting *painting, const MatchPart *part, const Cel *cel, Error *error)
{
    const char *why_not = part->was->palette->why_no_colours;
    if (why_not && part->guessed.count)
        return FAIL(error, EINVAL, "the pixel at (%d, %d) is a colour and no index, and %s",
                    part->guessed.column, part->guessed.row, why_not);
    if (part->guessed.count && part->guessed.entry == part->was->blank)
        return FAIL(error, EINVAL, "the palette of %s has no colour to paint with",
                    cel->sprite.file);
    const Bitmap *was = object_adopt(painting, unplace(part->was, cel));
    const Bitmap *now = part->now ? object_adopt(painting, unplace(part->now, cel)) : was;
    APPEND(painting, painting->cels, painting->cel_count) =
        (PaintedCel){*cel, was, now, part->now != NULL, part->takes_indices};
    painting->wants_colours |= part->inexact.count && nearest_palette(part->nearest)->spare_count;
    if (cel->role != CEL_ART)
        return true;
    painting->unused_count += part->unused.count;
    painting->foreign_count += part->guessed.count - part->unused.count;
    warn_of_lost_colours(part, cel->sprite.file, painting);
    return true;
}

/* `match` has a part for each CEL_ART among the cels, and at least one. */
static Painting *finish(Tree *tree, Match *match, const Cel *cels, size_t count,
                        const Picture *picture, Rect served, Error *error)
{
    match_picture(match, picture, served);
    SCOPED Painting *painting = NEW(Painting);
    painting->difference = match->difference;
    const MatchPart *part = match->parts;
    for (size_t i = 0; i < count; i++) {
        if (cels[i].role != CEL_ART)
            continue;
        for (size_t twin = i; twin == i || (twin < count && cels[twin].role == CEL_TWIN); twin++)
            if (!add_cel(painting, part, &cels[twin], error))
                return NULL;
        part++;
    }
    warn_of_trimming(match, picture->box, served, painting);
    if (!warn_of_ground(tree, match, picture->box, served, painting, error))
        return NULL;
    return hold(painting);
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

Painting *match_step(Tree *tree, const Sequence *sequence, const Step *step, const Picture *picture,
                     Rect served, Error *error)
{
    SCOPED Match *match = NEW(Match);
    for (size_t i = 0; i < step->cel_count; i++) {
        const Cel *cel = &sequence->cels[step->first_cel + i];
        if (cel->role != CEL_ART)
            continue;
        const Bitmap *was = cel_decode(tree, step, cel, FOR_FRAMES, error);
        if (!was || !add_part(tree, match, cel, was, error))
            return NULL;
    }
    if (!match->part_count)
        return check_untouched(tree, sequence, step, picture, error) ? NEW(Painting) : NULL;
    return finish(tree, match, &sequence->cels[step->first_cel], step->cel_count, picture, served,
                  error);
}

Painting *match_cels(Tree *tree, const Cel *cels, const Bitmap *const *frames, size_t count,
                     const Picture *picture, Rect served, Error *error)
{
    SCOPED Match *match = NEW(Match);
    for (size_t i = 0; i < count; i++) {
        Bitmap *placed = bitmap_reframe(frames[i], frames[i]->box);
        if (cels[i].mirrored)
            bitmap_mirror(placed);
        placed->box = cel_box(&cels[i], frames[i]->box);
        if (!add_part(tree, match, &cels[i], placed, error))
            return NULL;
    }
    return finish(tree, match, cels, count, picture, served, error);
}

static Painting *match_to_nothing(Tree *tree, const Palette *palette, Cel cel,
                                  const Picture *picture, Error *error)
{
    Nearest *nearest = nearest_for(tree, palette, error);
    if (!nearest)
        return NULL;
    SCOPED Match *match = NEW(Match);
    match_add_part(match, bitmap_new((Rect){0}, palette), nearest);
    cel.role = CEL_ART;
    Painting *painting = finish(tree, match, &cel, 1, picture, (Rect){0}, error);
    if (painting) {
        painting->cels->was = NULL;
        painting->cels->changed = true;
    }
    return painting;
}

Painting *match_new_frame(Tree *tree, Cel cel, const Picture *picture, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite_latest(tree, cel.sprite, error);
    if (!sprite)
        return NULL;
    if (!sprite->palette)
        return FAIL_NULL(error, EACCES, "%s: %s", cel.sprite.file, sprite->kind->why_read_only);
    return match_to_nothing(tree, sprite_next_frame(sprite).palette, cel, picture, error);
}

Painting *match_to_palette(Tree *tree, const Palette *palette, Name file, const Picture *picture,
                           Error *error)
{
    return match_to_nothing(tree, palette, (Cel){.sprite.file = file}, picture, error);
}
