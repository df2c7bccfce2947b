#include "internal.h"

static Bitmap *place_cel(const Sprite *sprite, const Step *step, const Cel *cel, Purpose purpose,
                         Error *error)
{
    SCOPED Bitmap *bitmap = sprite_decode(sprite, cel->frame, error);
    if (!bitmap)
        return FAIL_IN_NULL(error, "%s", cel->sprite.file);
    Rect place = cel_box(cel, bitmap->box);
    /* A file that another program rewrites in place can outgrow what was measured. */
    if (rect_area(rect_union(step->box, place)) != rect_area(step->box))
        return FAIL_NULL(error, EAGAIN, "%s: it changed while it was read", cel->sprite.file);
    if (cel->mirrored)
        bitmap_mirror(bitmap);
    bitmap->box = place;
    const Palette *look = cel->look ? cel->look : sprite->natural;
    if (purpose == FOR_PREVIEW && look && bitmap->palette == sprite->palette)
        bitmap->palette = object_adopt(bitmap, hold(look));
    return hold(bitmap);
}

Bitmap *cel_decode(Tree *tree, const Step *step, const Cel *cel, Purpose purpose, Error *error)
{
    SCOPED Sprite *sprite = tree_sprite(tree, cel->sprite, error);
    if (!sprite)
        return NULL;
    return place_cel(sprite, step, cel, purpose, error);
}

Drawing *drawing_prepare(Tree *tree, const Sequence *sequence, const Step *steps, size_t step_count,
                         Purpose purpose, Renderer render, Error *error)
{
    size_t first = step_count ? steps->first_cel : 0, count = 0;
    for (size_t i = 0; i < step_count; i++)
        count += steps[i].cel_count;
    SCOPED Drawing *drawing = NEW(Drawing);
    *drawing = (Drawing){object_adopt(drawing, hold(sequence)),
                         purpose,
                         steps,
                         step_count,
                         object_alloc(drawing, count, sizeof(Sprite *)),
                         .is_slow = count > 0,
                         .render = render};
    for (size_t i = 0; i < count; i++) {
        const Cel *cel = &sequence->cels[first + i];
        if (cel->role == CEL_TWIN)
            continue;
        drawing->sprites[i] = object_adopt(drawing, tree_sprite(tree, cel->sprite, error));
        if (!drawing->sprites[i])
            return NULL;
        drawing->is_slow &= drawing->sprites[i]->kind->is_slow;
    }
    return hold(drawing);
}

Bitmap *drawing_step(const Drawing *drawing, const Step *step, Error *error)
{
    Purpose purpose = drawing->purpose;
    /* Cels with one stored palette may still differ in their natural ones. */
    const Palette *palette = purpose == FOR_FRAMES ? step->palette : NULL;
    SCOPED Bitmap *whole = step->cel_count == 1 ? NULL : bitmap_new(step->box, palette);
    for (size_t i = step->first_cel; i < step->first_cel + step->cel_count; i++) {
        const Sprite *sprite = drawing->sprites[i - drawing->steps->first_cel];
        if (!sprite)
            continue;
        SCOPED Bitmap *part = place_cel(sprite, step, &drawing->sequence->cels[i], purpose, error);
        if (!part || !whole)
            return hold(part);
        bitmap_draw(whole, part, part->palette);
    }
    return hold(whole);
}

Bitmap *step_draw(Tree *tree, const Sequence *sequence, const Step *step, Purpose purpose,
                  Error *error)
{
    SCOPED Drawing *drawing = drawing_prepare(tree, sequence, step, 1, purpose, NULL, error);
    if (!drawing)
        return NULL;
    return drawing_step(drawing, step, error);
}
