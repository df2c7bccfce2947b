/* The invented creatures of the demo games: jointed figures of shaded capsules that can be posed
 * and drawn from any side, in whatever palette a game has. */
#pragma once

#include "creaturefs/image/bitmap.h"

typedef enum {
    FIGURE_BRUTE,  /* a stout walker with tusks */
    FIGURE_RANGER, /* a slim, hooded person */
    FIGURE_DRAKE,  /* a small flyer */
} Figure;

typedef enum {
    MOTION_STAND,
    MOTION_FIDGET,
    MOTION_WALK, /* or fly */
    MOTION_STRIKE,
    MOTION_SHOOT,
    MOTION_WINCE,
    MOTION_DIE,
} Motion;

typedef enum { GEAR_NONE, GEAR_AXE, GEAR_SWORD, GEAR_BOW, GEAR_SHIELD, GEAR_HELMET } Gear;

typedef enum {
    MATERIAL_METAL,
    MATERIAL_TRIM,
    MATERIAL_CLOTH,
    MATERIAL_SKIN,
    MATERIAL_LEATHER,
    MATERIAL_BONE,
    MATERIAL_DARK,
    MATERIAL_COUNT,
} Material;

typedef struct {
    Figure figure;
    Motion motion;
    double phase;   /* 0 to 1 through the motion; STAND, FIDGET and WALK loop */
    double heading; /* degrees clockwise on screen: 0 faces the viewer, 90 left, 270 right */
    double aim;     /* of a strike or shot, in degrees above level */
    Gear gear;
    bool gear_alone; /* a layer: no body and no shadow, and only what the body does not hide */
} Pose;

/* Where a game's palette has each material: a ramp of `shades` indices from light to dark. */
typedef struct {
    const Palette *palette;
    Pixel ramps[MATERIAL_COUNT];
    int shades;
} Paints;

/* About 60 pixels tall, with a shadow if the palette has one, and cropped. */
Bitmap *puppet_draw(const Pose *pose, const Paints *paints);
/* An arrow around the ground point, flying right at `aim` degrees above level. */
Bitmap *puppet_draw_arrow(double aim, const Paints *paints);
/* The colour of a figure's material at a shade from 0, the lightest, to 1. */
Colour puppet_colour(Figure figure, Material material, double shade);
