/* A rig as pictures: eight cameras around it, each giving a read-only sprite. */
#pragma once

#include "creaturefs/image/sprite.h"
#include "rift/scene/rig.h"

#define FRAMES_PER_SECOND 15
#define SIDE_COUNT 8

/* The way that the creature faces on screen. */
extern const char *const side_names[SIDE_COUNT];

typedef struct Rendering Rendering;

/* Whether it is small enough to be drawn. Cheap. */
bool render_check(const Rig *rig, Error *error);
/* Finds the box of every frame from every side, and draws nothing. Holds the rig. */
Rendering *rendering_new(const Rig *rig, UpAxis up, Error *error);
Sprite *rendering_sprite(const Rendering *rendering, size_t side);
