/* A small Heroes II in the manner of Ironfist: DATA with an archive and a creatures.xml. */
#include "creaturefs/demo/demo.h"
#include "creaturefs/demo/puppet.h"
#include "creaturefs/heroes2/agg.h"
#include "creaturefs/heroes2/frm.h"
#include "creaturefs/heroes2/icn.h"
#include "creaturefs/image/sprite_patch.h"

#include <math.h>

#define SHADES 9
#define FIGURES 3
#define FACING_RIGHT 292
#define HEX_WIDTH 44
#define MISSILE "RANG_MSL.ICN"

typedef struct {
    const char *name, *icn, *frm;
    Figure figure;
    Gear gear;
    const char *attribute; /* in creatures.xml */
    int step_time;
} Cast;

static const Cast cast[] = {
    {"tusk brute", "BRUTE.ICN", "BRUTEFRM.BIN", FIGURE_BRUTE, GEAR_AXE, NULL, 640},
    {"ember drake", "DRAKE.ICN", "DRAKEFRM.BIN", FIGURE_DRAKE, GEAR_NONE, "flies", 560},
    {"hooded ranger", "RANGER.ICN", "RANGRFRM.BIN", FIGURE_RANGER, GEAR_BOW, "shoots", 480},
};

/* One motion, as a list of the FRM and perhaps its return. */
typedef struct {
    const char *stem;
    Motion motion;
    int frames, return_frames;
    double aim;
} Scene;

static const Scene scenes[] = {
    {"standing", MOTION_STAND, 1, 0, 0},
    {"fidget-1", MOTION_FIDGET, 8, 0, 0},
    {"main-move", MOTION_WALK, 8, 0, 0},
    {"wince", MOTION_WINCE, 2, 1, 0},
    {"dying", MOTION_DIE, 6, 0, 0},
    {"melee-attack-up", MOTION_STRIKE, 5, 2, 30},
    {"melee-attack-forward", MOTION_STRIKE, 5, 2, 0},
    {"melee-attack-down", MOTION_STRIKE, 5, 2, -25},
    {"ranged-attack-up", MOTION_SHOOT, 5, 2, 35},
    {"ranged-attack-forward", MOTION_SHOOT, 5, 2, 0},
    {"ranged-attack-down", MOTION_SHOOT, 5, 2, -35},
};

static const double missile_angles[] = {90, 45, 20, 0, -20, -45, -90};

/* An object: a sprite file in the making. */
typedef struct {
    Blob *patch;
    size_t count;
} IcnReel;

static Pixel ramp_of(Figure figure, Material material)
{
    return ICN_FIRST_COLOUR + SHADES * ((Pixel)figure * MATERIAL_COUNT + (Pixel)material);
}

static void put_colour(Blob *file, Pixel index, Colour colour)
{
    uint8_t *stored = file->data + 3 * index;
    stored[0] = colour.r / 4;
    stored[1] = colour.g / 4;
    stored[2] = colour.b / 4;
}

/* A ramp for each material of each figure, and then a wheel of hues for the user's own art. */
static Blob *make_palette(void)
{
    Blob *file = blob_new();
    blob_resize(file, KB_PAL_SIZE);
    for (Figure figure = 0; figure < FIGURES; figure++)
        for (Material material = 0; material < MATERIAL_COUNT; material++)
            for (Pixel shade = 0; shade < SHADES; shade++)
                put_colour(file, ramp_of(figure, material) + shade,
                           puppet_colour(figure, material, shade / (SHADES - 1.0)));
    for (Pixel index = ramp_of(FIGURES, 0); index <= ICN_LAST_COLOUR; index++) {
        double hue = 0.9 * index;
        put_colour(file, index,
                   (Colour){(uint8_t)(128 + 127 * cos(hue)), (uint8_t)(128 + 127 * cos(hue - 2.1)),
                            (uint8_t)(128 + 127 * cos(hue + 2.1)), 255});
    }
    put_colour(file, ICN_LAST_COLOUR - 1, (Colour){255, 255, 255, 255});
    put_colour(file, ICN_LAST_COLOUR, (Colour){0, 0, 0, 255});
    return file;
}

static Paints paints_for(Figure figure, const Palette *palette)
{
    Paints paints = {.palette = palette, .shades = SHADES};
    for (Material material = 0; material < MATERIAL_COUNT; material++)
        paints.ramps[material] = ramp_of(figure, material);
    return paints;
}

static void add_to_reel(IcnReel *reel, Bitmap *bitmap)
{
    SCOPED Bitmap *given = bitmap, *cropped = bitmap_crop(given);
    if (!reel->patch)
        reel->patch = object_adopt(reel, blob_new());
    patch_set_frame(reel->patch, reel->count++, cropped);
}

static Blob *pack_reel(const IcnReel *reel, Error *error)
{
    SCOPED Blob *blank = icn_blank();
    return icn_apply_patch(blank, bytes_of(reel->patch), error);
}

static void set(Frm *frm, const char *key, size_t index, double value)
{
    frm_set(frm, frm_field(key), index, value);
}

static void add_to_list(Frm *frm, const char *stem, const char *suffix, size_t frame)
{
    const FrmField *list = frm_field(name_format("%s%s-animation", stem, suffix));
    size_t length = frm_used(frm, list);
    frm_set(frm, list, length, (double)frame);
    frm_set(frm, list - 1, 0, (double)length + 1);
}

static void film_scene(const Cast *actor, const Scene *scene, const Paints *paints, IcnReel *reel,
                       Frm *frm)
{
    int count = scene->frames + scene->return_frames;
    bool loops = scene->motion == MOTION_STAND || scene->motion == MOTION_FIDGET ||
                 scene->motion == MOTION_WALK;
    for (int i = 0; i < count; i++) {
        Pose pose = {actor->figure, scene->motion, (double)i / (count - !loops),
                     FACING_RIGHT,  scene->aim,    actor->gear,
                     false};
        SCOPED Bitmap *drawn = puppet_draw(&pose, paints);
        if (scene->motion == MOTION_WALK) {
            int along = actor->figure == FIGURE_DRAKE ? 0 : HEX_WIDTH * i / count;
            drawn->box.x += along;
            set(frm, "move-anim-info", (size_t)i, along);
            set(frm, "full-move-anim-info", (size_t)i, along);
            add_to_list(frm, "full-move", "", reel->count);
        }
        add_to_list(frm, scene->stem, i < scene->frames ? "" : "-return", reel->count);
        add_to_reel(reel, icn_outlined(drawn));
    }
}

static void set_timings(const Cast *actor, Frm *frm)
{
    set(frm, "step-time", 0, actor->step_time);
    set(frm, "flight-speed", 0, actor->figure == FIGURE_DRAKE ? 90 : 0);
    set(frm, "num-fidgets", 0, 1);
    set(frm, "fidget-probabilities", 0, 1);
    set(frm, "max-fidget-delay", 0, 6000);
    set(frm, "blind-offset", 0, 8);
    set(frm, "blind-offset", 1, -46);
    if (actor->gear != GEAR_BOW)
        return;
    set(frm, "shooting-time", 0, 600);
    set(frm, "shoot-forward-projectile-offset", 0, 20);
    set(frm, "shoot-forward-projectile-offset", 1, -40);
    size_t count = COUNT_OF(missile_angles);
    set(frm, "num-missile-directions", 0, (double)count);
    for (size_t i = 0; i < count; i++)
        set(frm, "projectile-dir-angle", i, missile_angles[i]);
}

/* An object. */
typedef struct {
    AggChange *entries;
    size_t count;
} Contents;

static bool add_entry(Contents *contents, const char *name, Blob *content)
{
    APPEND(contents, contents->entries, contents->count) =
        (AggChange){name_of(name), object_adopt(contents, content), .twin = NULL};
    return content != NULL;
}

static bool add_creature(Contents *contents, const Cast *actor, const Palette *palette,
                         Error *error)
{
    Paints paints = paints_for(actor->figure, palette);
    SCOPED IcnReel *reel = NEW(IcnReel), *arrows = NEW(IcnReel);
    Frm frm = {0};
    add_to_reel(reel, bitmap_new((Rect){0}, palette)); /* frame 0 is empty by custom */
    for (const Scene *scene = scenes; scene < scenes + COUNT_OF(scenes); scene++)
        if (scene->motion != MOTION_SHOOT || actor->gear == GEAR_BOW)
            film_scene(actor, scene, &paints, reel, &frm);
    set_timings(actor, &frm);
    for (size_t i = 0; actor->gear == GEAR_BOW && i < COUNT_OF(missile_angles); i++)
        add_to_reel(arrows, puppet_draw_arrow(missile_angles[i], &paints));
    return add_entry(contents, actor->icn, pack_reel(reel, error)) &&
           add_entry(contents, actor->frm, blob_copy((Bytes){frm.bytes, FRM_SIZE})) &&
           (!arrows->count || add_entry(contents, MISSILE, pack_reel(arrows, error)));
}

static Blob *make_creatures_xml(void)
{
    Blob *text = blob_new();
    blob_printf(text, "<creatures>\n");
    for (size_t i = 0; i < COUNT_OF(cast); i++) {
        bool shoots = cast[i].gear == GEAR_BOW;
        blob_printf(text,
                    "    <creature id=\"%zu\" name-singular=\"%s\" name-plural=\"%ss\" icn=\"%s\" "
                    "frm=\"%s\" projectile=\"%s\" cost=\"200\" fight-value=\"600\" "
                    "fight-value-aux=\"30\" growth=\"5\" hp=\"20\" faction=\"6\" speed=\"4\" "
                    "attack=\"6\" defense=\"5\" shots=\"%d\" short-name=\"%.4s\">\n"
                    "        <damage minimum=\"2\" maximum=\"4\"/>\n"
                    "        <random-spawn minimum=\"10\" maximum=\"20\"/>\n",
                    i, cast[i].name, cast[i].name, cast[i].icn, cast[i].frm, shoots ? MISSILE : "",
                    shoots ? 12 : 0, cast[i].icn);
        if (cast[i].attribute)
            blob_printf(text, "        <creature-attribute name=\"%s\"/>\n", cast[i].attribute);
        blob_printf(text, "    </creature>\n");
    }
    blob_printf(text, "</creatures>\n");
    return text;
}

bool demo_write_heroes2(const char *folder, Error *error)
{
    SCOPED Contents *contents = NEW(Contents);
    add_entry(contents, "KB.PAL", make_palette());
    SCOPED Palette *palette = icn_palette(contents->entries[0].content);
    for (size_t i = 0; i < COUNT_OF(cast); i++)
        if (!add_creature(contents, &cast[i], palette, error))
            return false;
    SCOPED Blob *archive = agg_build(contents->entries, contents->count, error),
                *table = make_creatures_xml();
    return archive && demo_put(folder, "DATA/HEROES2.AGG", archive, error) &&
           demo_put(folder, "DATA/creatures.xml", table, error);
}
