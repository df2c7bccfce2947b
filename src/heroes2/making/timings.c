/* The FRM's fields that are no lists. The times are close to those of the retail archer. */
#include "workshop.h"

#include "heroes2/view/view.h"

#include "creaturefs/heroes2/icn.h"

#define STEP_MS 450
#define FLIGHT_PIXELS 130 /* in one cycle: three hexes */
#define SHOOTING_MS 850
#define FIDGET_DELAY_MS 7500

/* What the frames of the game's own missiles show, and so those of the arrow that it lends. */
static const double usual_angles[] = {90, 45, 26.565, 18.263, 0, -18.263, -26.565, -45, -90};

static Bitmap *frame_of(const H2Workshop *shop, const Frm *frm, const FrmField *list, size_t step,
                        Error *error)
{
    SCOPED Sprite *sprite =
        tree_sprite_latest(shop->tree, (SpriteName){.file = shop->species.icn}, error);
    if (!sprite)
        return NULL;
    uint32_t frame = step < frm_used(frm, list) ? frame_at(frm, list, step) : UINT32_MAX;
    if (frame >= sprite->frame_count)
        return bitmap_new((Rect){0}, sprite->palette);
    return sprite_decode(sprite, frame, error);
}

Bitmap *standing_pose(const H2Workshop *shop, Error *error)
{
    Frm frm;
    if (!read_frm(shop->tree->store, shop->species.frm, &frm, error))
        return NULL;
    return frame_of(shop, &frm, list_named("standing", "forward"), 0, error);
}

static void set_if_zero(Frm *frm, const char *key, double value)
{
    if (frm_get(frm, frm_field(key), 0) == 0)
        frm_set(frm, frm_field(key), 0, value);
}

/* Sets an x,y that is 0,0 to the middle of the colours in a part of the frame. */
static void aim_if_zero(Frm *frm, const char *key, const Bitmap *frame, Rect part)
{
    const FrmField *field = frm_field(key);
    Rect found = icn_body_within(frame, part);
    if (frm_get(frm, field, 0) != 0 || frm_get(frm, field, 1) != 0)
        return;
    int x = found.x + found.width / 2, y = found.y + found.height / 2;
    frm_set(frm, field, 0, x);
    frm_set(frm, field, 1, y);
}

/* The eyes are taken to be in the top fifth of the body. */
static bool place_eyes(const H2Workshop *shop, Frm *frm, Error *error)
{
    SCOPED Bitmap *pose = standing_pose(shop, error);
    if (!pose)
        return false;
    Rect head = icn_body_within(pose, pose->box);
    head.height = (head.height + 4) / 5;
    aim_if_zero(frm, "blind-offset", pose, head);
    return true;
}

/* A missile starts from the foremost point of the attack's last frame. */
static bool time_shooting(const H2Workshop *shop, Frm *frm, Error *error)
{
    set_if_zero(frm, "shooting-time", SHOOTING_MS);
    for (const char *const *direction = heroes2_directions; *direction; direction++) {
        const FrmField *list = list_named("ranged-attack", *direction);
        SCOPED Bitmap *release = frame_of(shop, frm, list, frm_used(frm, list) - 1, error);
        if (!release)
            return false;
        Rect front = icn_body_within(release, release->box);
        front.x += front.width - 1;
        front.width = 1;
        aim_if_zero(frm, name_format("shoot-%s-projectile-offset", *direction), release, front);
    }
    const FrmField *angles = frm_field("projectile-dir-angle");
    if (frm_used(frm, angles))
        return true;
    size_t count = COUNT_OF(usual_angles);
    frm_set(frm, angles - 1, 0, (double)count);
    for (size_t i = 0; i < count; i++)
        frm_set(frm, angles, i, usual_angles[i]);
    return true;
}

/* Once there are more fidgets than were in use, all get the same chance. */
static void time_fidgets(const H2Workshop *shop, Frm *frm)
{
    size_t count = shop->is_from_nothing;
    for (size_t number = 1; number <= FRM_FIDGETS; number++)
        if (recipe_gives_action(shop->recipe, name_format("fidget-%zu", number)))
            count = number;
    const FrmField *chances = frm_field("fidget-probabilities");
    if (count <= frm_used(frm, chances))
        return;
    frm_set(frm, chances - 1, 0, (double)count);
    for (size_t i = 0; i < count; i++)
        frm_set(frm, chances, i, 1 / (double)count);
    set_if_zero(frm, "max-fidget-delay", FIDGET_DELAY_MS);
}

bool set_timings(H2Workshop *shop, Error *error)
{
    const Recipe *recipe = shop->recipe;
    Frm frm;
    if (!read_frm(shop->tree->store, shop->species.frm, &frm, error))
        return false;
    if (shop->is_from_nothing || recipe_gives_action(recipe, "walk") ||
        recipe_gives_action(recipe, "main-move"))
        set_if_zero(&frm, "step-time", STEP_MS);
    if (shop->is_from_nothing && shop->species.flies)
        set_if_zero(&frm, "flight-speed", FLIGHT_PIXELS);
    time_fidgets(shop, &frm);
    if (shop->is_from_nothing && !place_eyes(shop, &frm, error))
        return false;
    if (recipe_gives_action(recipe, "ranged-attack") && !time_shooting(shop, &frm, error))
        return false;
    return put_frm(shop->save, shop->species.frm, &frm, error);
}
