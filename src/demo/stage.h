/* Draws shaded balls with a depth buffer; the puppets are made of them. */
#pragma once

#include "creaturefs/demo/puppet.h"

/* In pixels from the ground point, as the figure sees it. */
typedef struct {
    double ahead, up, left;
} Point;

typedef struct Stage Stage;

Stage *stage_new(const Paints *paints, double heading);
/* From now on the figure leans back by this many degrees, pivoting on the ground point. */
void stage_tilt(Stage *stage, double degrees);
/* From now on what is drawn is there, or only hides what is behind it. */
void stage_show(Stage *stage, bool shown, bool casts_shadow);
void stage_ball(Stage *stage, Point centre, double radius, Material material);
/* Balls along a line, tapering. */
void stage_limb(Stage *stage, Point from, double from_radius, Point to, double to_radius,
                Material material);
Bitmap *stage_picture(const Stage *stage);

Point point_between(Point from, Point to, double share);
/* `length` from a point, at an angle in degrees: 0 is ahead and 90 up. */
Point point_towards(Point from, double degrees, double length);
