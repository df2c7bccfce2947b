/* The cycles that an import gives a body, and where the steps of each come from. */
#pragma once

#include "infinity/creature/body.h"

#include "creaturefs/image/sprite.h"
#include "creaturefs/import/recipe.h"

/* One cycle of one file. With neither pictures nor a sprite, its steps are blank. */
typedef struct {
    Name file;
    size_t cycle;
    size_t file_cycles; /* the file is padded with filler to this many */
    size_t count;       /* of steps */
    const Animation *pictures;
    const Sprite *sprite; /* whose `frames` are copied */
    const uint16_t *frames;
    bool is_mirrored; /* the sprite's frames are */
    bool is_backwards;
    /* Steps that look alike are one frame only within a group. All that is given is in group 0. A
     * cycle that is filled in has its own, so that it can be redrawn alone. */
    size_t group;
    /* A file that exists is made anew, with another palette. Otherwise it is only added to. */
    bool remakes_file;
} Order;

/* An object, which holds the sprites. */
typedef struct {
    const Body *body;
    Order *items;
    size_t count;
} Orders;

/* The step of its source that an order shows at this one. */
static inline size_t order_step(const Order *order, size_t step)
{
    return order->is_backwards ? order->count - 1 - step : step;
}
