/* The ICN and FRM with which a creature starts when it is like no other. */
#include "workshop.h"

#include "heroes2/view/view.h"

#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/sprite_patch.h"
#include "creaturefs/tree/paint.h"

/* An object: new frames by their numbers. */
typedef struct {
    const Bitmap *frames[PLAYABLE_FRAMES];
    size_t first, end; /* the ICN's own lie before `first` */
} FrameLayout;

/* Later frames get an outline because these have one. */
static bool lay_frame(H2Workshop *shop, FrameLayout *layout, size_t frame,
                      const Animation *animation, size_t step, Error *error)
{
    SCOPED const Picture *picture = animation_picture(animation, step, error);
    if (!picture)
        return false;
    Cel cel = {.sprite.file = shop->species.icn};
    SCOPED Painting *painting = match_new_frame(shop->tree, cel, picture, error);
    if (!painting)
        return FAIL_IN(error, "%s", animation->path);
    /* The pictures of one artist mostly have the same faults. */
    for (size_t i = 0; layout->end == layout->first && i < painting->warning_count; i++)
        save_warn(shop->save, "%s: %s", animation->path, painting->warnings[i]);
    const PaintedCel *painted = painting->cels;
    layout->frames[frame] = object_adopt(
        layout, painted->has_own_indices ? hold(painted->now) : icn_outlined(painted->now));
    layout->end = MAX(layout->end, frame + 1);
    return rect_check(layout->frames[frame]->box, error) || FAIL_IN(error, "%s", animation->path);
}

/* The folder may be another creature's export. Its pictures then get the numbers that its frm.ini
 * and sequence.ini files have for them, so that all of these stay true. */
static bool lay_as_listed(H2Workshop *shop, FrameLayout *layout, const Frm *frm, Error *error)
{
    for (size_t i = 0; i < shop->recipe->animation_count; i++) {
        const Animation *given = &shop->recipe->animations[i];
        const FrmField *list = list_named(given->action, given->orientation);
        for (size_t step = 0; list && frm_used(frm, list) == given->count && step < given->count;
             step++) {
            uint32_t frame = frame_at(frm, list, step);
            if (frame < PLAYABLE_FRAMES && !layout->frames[frame] &&
                !lay_frame(shop, layout, frame, given, step, error))
                return false;
        }
    }
    return true;
}

static bool lay_standing(H2Workshop *shop, FrameLayout *layout, Frm *frm, Error *error)
{
    const Animation *standing = fill_in(shop->recipe, "standing", "forward");
    /* The game draws frame 0 where it means nothing. */
    size_t frame = MAX(layout->first, 1);
    if (frame >= PLAYABLE_FRAMES)
        return FAIL(error, EINVAL, "%s is full; give the creature a frm.ini", shop->species.icn);
    if (!lay_frame(shop, layout, frame, standing, 0, error))
        return false;
    if (rect_is_empty(bitmap_visible_bounds(layout->frames[frame])))
        return FAIL(error, EINVAL, "%s: its first picture is blank, and it is to stand in that one",
                    standing->path);
    const FrmField *list = list_named("standing", "forward");
    *frm = (Frm){0};
    frm_set(frm, list - 1, 0, 1);
    frm_set(frm, list, 0, (double)frame);
    return true;
}

bool start_body(H2Workshop *shop, Frm *frm, Error *error)
{
    SpriteName name = {.file = shop->species.icn};
    if (!store_version(shop->tree->store, name.file) &&
        !save_put(shop->save, name.file, icn_blank(), error))
        return false;
    SCOPED Sprite *sprite = tree_sprite_latest(shop->tree, name, error);
    if (!sprite)
        return false;
    SCOPED FrameLayout *layout = NEW(FrameLayout);
    layout->first = layout->end = sprite->frame_count;
    if (!lay_as_listed(shop, layout, frm, error) ||
        (layout->end == layout->first && !lay_standing(shop, layout, frm, error)))
        return false;
    SCOPED Bitmap *nothing = bitmap_new((Rect){0}, NULL);
    SCOPED Blob *patch = blob_new();
    for (size_t frame = layout->first; frame < layout->end; frame++)
        patch_set_frame(patch, frame, layout->frames[frame] ? layout->frames[frame] : nothing);
    shop->has_new_frames = true;
    return save_patch(shop->tree, shop->save, name, patch, error) &&
           put_frm(shop->save, shop->species.frm, frm, error);
}
