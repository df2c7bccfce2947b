#include "stage.h"

#include <math.h>

#define TURN (2 * M_PI)
#define LEFT 0
#define RIGHT 1

static const Colour colours[][MATERIAL_COUNT] = {
    /* metal, trim, cloth, skin, leather, bone, dark */
    [FIGURE_BRUTE] = {{176, 186, 200, 255},
                      {232, 184, 64, 255},
                      {176, 52, 44, 255},
                      {112, 168, 72, 255},
                      {136, 88, 48, 255},
                      {240, 232, 200, 255},
                      {40, 32, 40, 255}},
    [FIGURE_RANGER] = {{176, 186, 200, 255},
                       {232, 184, 64, 255},
                       {56, 104, 184, 255},
                       {236, 180, 140, 255},
                       {136, 88, 48, 255},
                       {240, 232, 200, 255},
                       {40, 32, 40, 255}},
    [FIGURE_DRAKE] = {{176, 186, 200, 255},
                      {240, 204, 104, 255},
                      {152, 72, 168, 255},
                      {224, 104, 48, 255},
                      {136, 88, 48, 255},
                      {240, 232, 200, 255},
                      {40, 32, 40, 255}},
};

static uint8_t shaded(uint8_t channel, double shade)
{
    double value = shade < 0.25 ? channel + (255 - channel) * (0.25 - shade) * 1.2
                                : channel * (1 - (shade - 0.25) * 0.85);
    return (uint8_t)lround(value);
}

Colour puppet_colour(Figure figure, Material material, double shade)
{
    Colour base = colours[figure][material];
    return (Colour){shaded(base.r, shade), shaded(base.g, shade), shaded(base.b, shade), 255};
}

/* The joints of a pose. Angles are in degrees, with 0 ahead and -90 straight down. */
typedef struct {
    double bob, lean, fall, glance;
    double thighs[2], knees[2], arms[2], elbows[2];
    double weapon; /* where the right hand's gear points */
    double draw;   /* of the bowstring, 0 to 1 */
    double flap;   /* of wings, -1 to 1 */
} Joints;

/* Goes through evenly spaced values as `phase` goes from 0 to 1. */
static double through(double phase, double first, double second, double third, double last)
{
    const double values[] = {first, second, third, last};
    double place = fmin(fmax(phase, 0), 0.9999) * 3;
    size_t at = (size_t)place;
    return values[at] + (values[at + 1] - values[at]) * (place - (double)at);
}

static void set_stride(Joints *joints, double phase)
{
    for (size_t side = 0; side < 2; side++) {
        double angle = TURN * (phase + 0.5 * (double)side);
        joints->thighs[side] = -84 + 32 * sin(angle);
        joints->knees[side] = -8 - 42 * fmax(cos(angle), 0);
        joints->arms[side] = -90 - 28 * sin(angle);
    }
    joints->bob = 1.2 * cos(2 * TURN * phase) - 1;
    joints->lean = 7;
    joints->weapon = joints->arms[RIGHT] + 135;
}

static Joints joints_for(const Pose *pose)
{
    double phase = pose->phase, wave = sin(TURN * phase);
    Joints joints = {.bob = 0.7 * wave,
                     .thighs = {-78, -96},
                     .knees = {-12, -4},
                     .arms = {-84, -92},
                     .elbows = {30, 48},
                     .weapon = 48 + 3 * wave,
                     .flap = cos(TURN * phase)};
    if (pose->motion == MOTION_FIDGET) {
        joints.glance = wave;
        joints.elbows[RIGHT] += 45 * sin(M_PI * phase);
        joints.weapon += 40 * sin(M_PI * phase);
    } else if (pose->motion == MOTION_WALK) {
        set_stride(&joints, phase);
    } else if (pose->motion == MOTION_STRIKE) {
        joints.arms[RIGHT] = through(phase, -50, 85, pose->aim - 10, -75);
        joints.elbows[RIGHT] = through(phase, 60, 45, 5, 35);
        joints.weapon = joints.arms[RIGHT] + joints.elbows[RIGHT] + through(phase, 70, 40, 12, 75);
        joints.lean = through(phase, 0, -10, 18 - pose->aim / 4, 3);
        joints.thighs[LEFT] = through(phase, -78, -70, -52, -74);
        joints.knees[LEFT] = through(phase, -12, -20, -38, -14);
    } else if (pose->motion == MOTION_SHOOT) {
        joints.arms[LEFT] = through(phase, -45, pose->aim, pose->aim, -40);
        joints.elbows[LEFT] = through(phase, 25, 0, 0, 20);
        joints.draw = phase > 0.7 ? 0 : through(phase, 0, 0.4, 1, 1);
        joints.arms[RIGHT] = through(phase, -70, pose->aim - 60, pose->aim - 160, -100);
        joints.elbows[RIGHT] = through(phase, 60, 100, 158, 70);
    } else if (pose->motion == MOTION_WINCE || pose->motion == MOTION_DIE) {
        double shock = pose->motion == MOTION_DIE ? through(phase, 0.6, 1, 0.7, 0)
                                                  : sin(M_PI * (0.15 + 0.7 * phase));
        joints.lean = -22 * shock;
        joints.arms[LEFT] = joints.arms[RIGHT] = -90 + 60 * shock;
        joints.fall = pose->motion == MOTION_DIE ? 88 * phase * phase : 0;
        joints.weapon -= joints.fall * 1.4;
    }
    return joints;
}

static Point moved(Point point, double ahead, double up, double left)
{
    return (Point){point.ahead + ahead, point.up + up, point.left + left};
}

static void draw_bow(Stage *stage, Point grip, double aim, double draw)
{
    Point nock = point_towards(grip, aim, -5 - 11 * draw);
    for (int side = -1; side <= 1; side += 2) {
        Point bend = point_towards(point_towards(grip, aim + 90, 9 * side), aim, -1);
        Point tip = point_towards(point_towards(grip, aim + 90, 16 * side), aim, -5);
        stage_limb(stage, grip, 1.4, bend, 1.2, MATERIAL_LEATHER);
        stage_limb(stage, bend, 1.2, tip, 0.9, MATERIAL_LEATHER);
        stage_limb(stage, tip, 0.55, nock, 0.55, MATERIAL_BONE);
    }
    if (draw > 0)
        stage_limb(stage, nock, 0.7, point_towards(nock, aim, 23), 0.7, MATERIAL_TRIM);
}

static void draw_gear(Stage *stage, Gear gear, const Joints *joints, const Point *hands, Point head)
{
    Point hand = hands[RIGHT], end = point_towards(hand, joints->weapon, 19);
    if (gear == GEAR_AXE) {
        stage_limb(stage, point_towards(hand, joints->weapon, -5), 1.2,
                   point_towards(end, joints->weapon, 3), 1.2, MATERIAL_LEATHER);
        for (int fan = -36; fan <= 36; fan += 12)
            stage_limb(stage, end, 1.8, point_towards(end, joints->weapon - 90 + fan, 8.5), 1.1,
                       MATERIAL_METAL);
    } else if (gear == GEAR_SWORD) {
        Point guard = point_towards(hand, joints->weapon, 3);
        stage_limb(stage, guard, 1.6, point_towards(end, joints->weapon, 6), 0.8, MATERIAL_METAL);
        stage_limb(stage, point_towards(guard, joints->weapon + 90, 4), 1,
                   point_towards(guard, joints->weapon - 90, 4), 1, MATERIAL_TRIM);
    } else if (gear == GEAR_BOW) {
        draw_bow(stage, hands[LEFT], fmax(joints->arms[LEFT] + joints->elbows[LEFT], -40),
                 joints->draw);
    } else if (gear == GEAR_SHIELD) {
        Point boss = moved(hands[LEFT], 0, 1, 3);
        for (int spoke = 0; spoke < 360; spoke += 12)
            stage_limb(stage, boss, 1.6, point_towards(boss, spoke, 7.5), 1.2, MATERIAL_CLOTH);
        stage_ball(stage, moved(boss, 0, 0, 1), 2.4, MATERIAL_METAL);
    } else if (gear == GEAR_HELMET) {
        stage_ball(stage, moved(head, -1, 2.2, 0), 6.6, MATERIAL_METAL);
        stage_limb(stage, moved(head, 0, 9, 0), 1.6, moved(head, -7, 10, 0), 1, MATERIAL_TRIM);
    }
}

static void draw_head(Stage *stage, Point head, bool is_brute, double glance)
{
    stage_ball(stage, head, is_brute ? 6.8 : 5.2, MATERIAL_SKIN);
    stage_ball(stage, moved(head, is_brute ? 6.4 : 5.2, -0.5, 3 * glance), is_brute ? 2 : 1.2,
               MATERIAL_SKIN);
    if (is_brute)
        stage_ball(stage, moved(head, 3, -3.8, 2 * glance), 4.6, MATERIAL_SKIN);
    else
        stage_limb(stage, moved(head, -1.8, 1, 0), 5.8, moved(head, -8, 4, 0), 1.2, MATERIAL_CLOTH);
    for (int side = -1; side <= 1; side += 2) {
        Point eye = moved(head, is_brute ? 4.9 : 4.2, 1.6, (is_brute ? 3.6 : 2.5) * side + glance);
        stage_ball(stage, eye, is_brute ? 1.5 : 1.05, MATERIAL_DARK);
        if (!is_brute)
            continue;
        stage_limb(stage, moved(head, 6, -4.5, 3.5 * side), 1.2, moved(head, 8.5, 0, 4.5 * side),
                   0.7, MATERIAL_BONE);
        stage_limb(stage, moved(head, -1, 1, 6 * side), 2, moved(head, -5, 6, 10 * side), 0.8,
                   MATERIAL_SKIN);
    }
}

static void draw_biped(Stage *stage, const Pose *pose, const Joints *joints)
{
    bool is_brute = pose->figure == FIGURE_BRUTE;
    double girth = is_brute ? 1.5 : 1, leg = is_brute ? 10.5 : 12.5;
    Point hips = {0, 2 * leg + 1.5 + joints->bob, 0},
          chest = point_towards(hips, 90 - joints->lean, 14);
    Point head = point_towards(chest, (is_brute ? 72 : 88) - joints->lean, is_brute ? 13 : 11.5),
          hands[2];
    Material bare = is_brute ? MATERIAL_SKIN : MATERIAL_CLOTH;
    stage_limb(stage, moved(hips, 0, 3, 0), 4.8 * girth, chest, 6 * girth, bare);
    stage_limb(stage, moved(hips, 0, -2, 0), 5.6 * girth, hips, 5.2 * girth, MATERIAL_CLOTH);
    stage_ball(stage, moved(hips, 5 * girth, 2.5, 0), 1.8, MATERIAL_TRIM);
    draw_head(stage, head, is_brute, joints->glance);
    for (size_t side = 0; side < 2; side++) {
        double left = side == LEFT ? girth : -girth;
        Point hip = moved(hips, 0, -1, 3 * left),
              knee = point_towards(hip, joints->thighs[side], leg);
        Point ankle = point_towards(knee, joints->thighs[side] + joints->knees[side], leg);
        stage_limb(stage, hip, 3 * girth, knee, 2.4 * girth,
                   is_brute ? MATERIAL_SKIN : MATERIAL_DARK);
        stage_limb(stage, knee, 2.4 * girth, ankle, 2 * girth, MATERIAL_LEATHER);
        stage_limb(stage, ankle, 2 * girth, moved(ankle, 4, -0.5, 0), 1.6 * girth,
                   MATERIAL_LEATHER);
        Point shoulder = moved(chest, 0, 2, 6.5 * left),
              elbow = point_towards(shoulder, joints->arms[side], 9.5);
        hands[side] = point_towards(elbow, joints->arms[side] + joints->elbows[side], 9);
        stage_ball(stage, shoulder, 3.2 * girth, is_brute ? MATERIAL_METAL : MATERIAL_LEATHER);
        stage_limb(stage, shoulder, 2.3 * girth, elbow, 2 * girth, bare);
        stage_limb(stage, elbow, 1.9 * girth, hands[side], 1.8 * girth, MATERIAL_SKIN);
    }
    stage_show(stage, true, !pose->gear_alone);
    draw_gear(stage, pose->gear, joints, hands, head);
}

static void draw_wing(Stage *stage, Point root, double flap, int side)
{
    Point wrist = moved(root, 3, 4 + 13 * flap, side * (13 - 5 * fabs(flap)));
    Point tip = moved(wrist, -15, 2 + 13 * flap, side * (13 - 6 * fabs(flap))),
          heel = moved(root, -14, -2, 2 * side);
    for (int rib = 0; rib <= 24; rib++) {
        /* The trailing edge is scalloped between three fingers. */
        Point edge = point_between(wrist, point_between(tip, heel, rib / 24.0),
                                   1 - 0.18 * fabs(sin(M_PI * rib / 8)));
        stage_limb(stage, wrist, 0.9, edge, 0.9, MATERIAL_CLOTH);
        stage_limb(stage, point_between(wrist, root, rib / 24.0), 0.9, heel, 0.9, MATERIAL_CLOTH);
    }
    stage_limb(stage, root, 2.2, wrist, 1.7, MATERIAL_SKIN);
    stage_limb(stage, wrist, 1.7, tip, 1, MATERIAL_SKIN);
}

static void draw_drake(Stage *stage, const Pose *pose, const Joints *joints)
{
    double sunk = joints->fall / 88,
           lunge = pose->motion == MOTION_STRIKE ? joints->lean : joints->lean / 3;
    Point chest = {4 + lunge / 2, (30 - 2 * joints->flap) * (1 - sunk) + 6 * sunk, 0},
          hips = moved(chest, -12, -4, 0);
    Point head = point_towards(chest, 52 - lunge * 1.6 + pose->aim - 70 * sunk, 16), tail = hips;
    head.left += 4 * joints->glance;
    stage_limb(stage, hips, 5, chest, 6.5, MATERIAL_SKIN);
    stage_limb(stage, moved(hips, 2, -2, 0), 4, moved(chest, 2, -2, 0), 5.2, MATERIAL_TRIM);
    stage_limb(stage, chest, 4.5, head, 3, MATERIAL_SKIN);
    stage_limb(stage, head, 4.6, moved(head, 9, -1.5, 0), 2.4, MATERIAL_SKIN);
    stage_limb(stage, moved(head, 0, -2.5, 0), 2.4, moved(head, 7.5, -4 - fmax(lunge, 0) / 4, 0),
               1.2, MATERIAL_TRIM);
    for (int bone = 0; bone < 6; bone++) {
        Point next = point_towards(
            tail, 205 - 14 * bone * (1 - sunk) + 9 * sin(TURN * pose->phase - bone), 4.5);
        stage_limb(stage, tail, 4 - 0.55 * bone, next, 3.45 - 0.52 * bone, MATERIAL_SKIN);
        tail = next;
    }
    for (int side = -1; side <= 1; side += 2) {
        Point knee = moved(hips, 4, -6, 4.5 * side);
        stage_ball(stage, moved(head, 2, 1.4, 3.3 * side), 1.3, MATERIAL_DARK);
        stage_limb(stage, moved(head, -1, 3, 2 * side), 1.5, moved(head, -7, 8, 3 * side), 0.7,
                   MATERIAL_BONE);
        stage_limb(stage, moved(hips, 0, 0, 3 * side), 3, knee, 2, MATERIAL_SKIN);
        stage_limb(stage, knee, 1.8, moved(knee, -2, -6, 0), 1.2, MATERIAL_BONE);
        draw_wing(stage, moved(chest, -2, 3, 3 * side), joints->flap * (1 - sunk) - 0.2 * sunk,
                  side);
    }
}

Bitmap *puppet_draw(const Pose *pose, const Paints *paints)
{
    SCOPED Stage *stage = stage_new(paints, pose->heading);
    Joints joints = joints_for(pose);
    stage_show(stage, !pose->gear_alone, !pose->gear_alone);
    if (pose->figure == FIGURE_DRAKE) {
        draw_drake(stage, pose, &joints);
    } else {
        stage_tilt(stage, joints.fall);
        draw_biped(stage, pose, &joints);
    }
    return stage_picture(stage);
}

Bitmap *puppet_draw_arrow(double aim, const Paints *paints)
{
    enum { HEIGHT = 40, ON_SCREEN = 37 };
    SCOPED Stage *stage = stage_new(paints, 270);
    Point middle = {0, HEIGHT, 0}, tail = point_towards(middle, aim, -12),
          tip = point_towards(middle, aim, 13);
    stage_show(stage, true, false);
    stage_limb(stage, tail, 0.8, tip, 0.8, MATERIAL_TRIM);
    stage_limb(stage, point_towards(tip, aim, -4), 2, tip, 0.7, MATERIAL_METAL);
    stage_limb(stage, tail, 2, point_towards(tail, aim, 4), 1.2, MATERIAL_BONE);
    Bitmap *arrow = stage_picture(stage);
    arrow->box.y += ON_SCREEN;
    return arrow;
}
