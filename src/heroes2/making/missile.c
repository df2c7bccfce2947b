/* A missile: one frame for each angle, from the highest to the lowest. */
#include "workshop.h"

#include "creaturefs/base/text.h"
#include "creaturefs/heroes2/icn.h"
#include "creaturefs/tree/paint.h"

#include <stdlib.h>
#include <string.h>

#define STEEPEST 90

bool missile_angle(const char *orientation, double *angle)
{
    *angle = 0;
    if (strcmp(orientation, "forward") == 0)
        return true;
    const char *hyphen = strchr(orientation, '-');
    long long degrees;
    if (!hyphen || !text_to_integer(hyphen + 1, &degrees) || degrees < 1 || degrees > STEEPEST)
        return false;
    bool is_up = strcmp(orientation, name_format("up-%lld", degrees)) == 0;
    *angle = (double)(is_up ? degrees : -degrees);
    return is_up || strcmp(orientation, name_format("down-%lld", degrees)) == 0;
}

typedef struct {
    const Animation *animation;
    double angle;
} Aim;

static int higher_first(const void *one, const void *other)
{
    const Aim *a = one, *b = other;
    return (a->angle < b->angle) - (a->angle > b->angle);
}

bool make_missile(H2Workshop *shop, Error *error)
{
    const Recipe *recipe = shop->recipe;
    SCOPED Aim *aims = object_new(recipe->animation_count * sizeof *aims);
    size_t count = 0;
    for (size_t i = 0; i < recipe->animation_count; i++) {
        aims[count].animation = &recipe->animations[i];
        count += strcmp(recipe->animations[i].action, "missile") == 0 &&
                 missile_angle(recipe->animations[i].orientation, &aims[count].angle);
    }
    const FrmField *angles = frm_field("projectile-dir-angle");
    if (count > angles->count)
        return FAIL(error, EINVAL, "its missile has %zu angles, and the game takes at most %zu",
                    count, angles->count);
    qsort(aims, count, sizeof *aims, higher_first);
    SpriteName name = {.file = shop->species.missile};
    Frm frm;
    if (!read_frm(shop->tree->store, shop->species.frm, &frm, error) ||
        !save_put(shop->save, name.file, icn_blank(), error))
        return false;
    frm_set(&frm, angles - 1, 0, (double)count);
    for (size_t frame = 0; frame < count; frame++) {
        frm_set(&frm, angles, frame, aims[frame].angle);
        SCOPED const Picture *picture = animation_picture(aims[frame].animation, 0, error);
        if (!picture)
            return false;
        if (!paint_new_frame(shop->tree, name, frame, picture, shop->save, error))
            return FAIL_IN(error, "%s", aims[frame].animation->path);
    }
    return put_frm(shop->save, shop->species.frm, &frm, error);
}
