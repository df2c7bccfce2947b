/* Putting matched pictures into their sprites. */
#include "internal.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

Bitmap *painted_whole(const Sprite *latest, const PaintedCel *painted)
{
    const SpriteKind *kind = sprite_stored(latest)->kind;
    if (!kind->complete || (!painted->was && painted->has_own_indices))
        return hold(painted->now);
    return kind->complete(latest, painted->was, painted->now);
}

bool put_frame(Tree *tree, const PaintedCel *painted, Save *save, Error *error)
{
    const Cel *cel = &painted->cel;
    SCOPED Sprite *latest = tree_sprite_latest(tree, cel->sprite, error);
    if (!latest)
        return false;
    if (cel->frame > latest->frame_count)
        return FAIL(error, EINVAL, "the next frame of %s is number %zu", cel->sprite.file,
                    latest->frame_count);
    SCOPED Bitmap *whole = painted_whole(latest, painted);
    if (!rect_check(whole->box, error))
        return false;
    if (cel->frame < latest->frame_count) {
        SCOPED Bitmap *there = sprite_decode(latest, cel->frame, error);
        if (there && bitmap_equal(there, whole))
            return true;
    }
    SCOPED Blob *patch = blob_new();
    patch_set_frame(patch, cel->frame, whole);
    uint8_t flags = cel->frame == latest->frame_count ? sprite_next_frame(latest).flags : 0;
    if (flags)
        patch_set_flags(patch, cel->frame, flags);
    return save_patch(tree, save, cel->sprite, patch, error);
}

void painting_report(const Painting *painting, Save *save)
{
    save->difference += painting->difference;
    for (size_t i = 0; i < painting->warning_count; i++)
        save_warn(save, "%s", painting->warnings[i]);
}

static bool check_still_there(Tree *tree, const Cel *cel, Error *error)
{
    SCOPED Sprite *latest = tree_sprite_latest(tree, cel->sprite, error);
    if (latest && cel->frame >= latest->frame_count)
        return FAIL(error, EINVAL, "%s has no frame %u any more", cel->sprite.file, cel->frame);
    return latest != NULL;
}

/* A frame that shows twice in one picture takes the edits of its first place. */
bool put_painting(Tree *tree, const Painting *painting, Save *save, Error *error)
{
    painting_report(painting, save);
    SCOPED Map *done = map_new();
    for (size_t i = 0; i < painting->cel_count; i++) {
        const PaintedCel *painted = &painting->cels[i];
        uint64_t key = hash_pointer(painted->cel.frame, painted->cel.sprite.file);
        if ((!painted->changed && !save->repeated) || map_get(done, key))
            continue;
        map_put(done, key, painted);
        if (painted->was && !check_still_there(tree, &painted->cel, error))
            return false;
        if (!put_frame(tree, painted, save, error))
            return false;
    }
    return true;
}

static bool fit_to(Tree *tree, SpriteName name, const Picture *picture, Save *save, Error *error)
{
    SCOPED Histogram *histogram = histogram_new();
    histogram_add(histogram, picture);
    return fit_palette(tree, name, histogram, save, error);
}

bool paint_step(Tree *tree, const Sequence *sequence, const Step *step, const Picture *picture,
                Save *save, Error *error)
{
    SCOPED Painting *painting = match_step(tree, sequence, step, picture, sequence->canvas, error);
    if (!painting)
        return false;
    if (!painting->wants_colours)
        return put_painting(tree, painting, save, error);
    for (size_t i = 0; i < painting->cel_count; i++)
        if (!fit_to(tree, painting->cels[i].cel.sprite, picture, save, error))
            return false;
    SCOPED Painting *better = match_step(tree, sequence, step, picture, sequence->canvas, error);
    return better && put_painting(tree, better, save, error);
}

bool paint_new_frame(Tree *tree, SpriteName name, size_t frame, const Picture *picture, Save *save,
                     Error *error)
{
    SCOPED Sprite *sprite = tree_sprite_latest(tree, name, error);
    if (!sprite)
        return false;
    const Palette *palette = sprite->palette;
    if (palette && palette->spare_count && !fit_to(tree, name, picture, save, error))
        return false;
    Cel cel = {.sprite = name, .frame = (uint32_t)frame};
    SCOPED Painting *painting = match_new_frame(tree, cel, picture, error);
    return painting && put_painting(tree, painting, save, error);
}
