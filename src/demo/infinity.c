/* A game with a KEY and one BIF: a monster with a weapon layer, a mirrored one, and a character. */
#include "infinity_files.h"

#include "creaturefs/base/name.h"
#include "creaturefs/demo/demo.h"
#include "creaturefs/demo/puppet.h"
#include "creaturefs/infinity/bam.h"
#include "creaturefs/infinity/false_colour.h"

#include <string.h>

#define MOST_STEPS 8
#define DRAWN_SIDES 9 /* of sixteen, from south to north; the game mirrors the rest */

/* One action, as a row of a creature's table. */
typedef struct {
    const char *suffix; /* of the file */
    size_t block;
    Motion motion;
    int steps; /* a single one shows the motion's end */
} IeDemoAction;

#define ACTIONS(table) table, COUNT_OF(table)

static const IeDemoAction tusker_actions[] = {
    {"SD", 0, MOTION_STAND, 6}, {"WK", 0, MOTION_WALK, 8}, {"A1", 0, MOTION_STRIKE, 7},
    {"GH", 0, MOTION_WINCE, 4}, {"DE", 0, MOTION_DIE, 6},
};

static const IeDemoAction drake_actions[] = {
    {"G1", 0, MOTION_WALK, 8}, {"G1", 2, MOTION_STAND, 6}, {"G1", 3, MOTION_WINCE, 4},
    {"G1", 4, MOTION_DIE, 6},  {"G1", 5, MOTION_DIE, 1},   {"G2", 0, MOTION_STRIKE, 6},
};

static const IeDemoAction ranger_actions[] = {
    {"G11", 0, MOTION_WALK, 8},  {"G1", 1, MOTION_STAND, 6},  {"G12", 2, MOTION_FIDGET, 6},
    {"G14", 4, MOTION_WINCE, 4}, {"G15", 4, MOTION_WINCE, 4}, {"G15", 5, MOTION_DIE, 6},
    {"A1", 0, MOTION_STRIKE, 7}, {"SA", 0, MOTION_SHOOT, 6},
};

/* The first row is for what is swung, the last for what shoots; a helmet has all. */
static const IeDemoAction equipment_actions[] = {
    {"A1", 0, MOTION_STRIKE, 7}, {"G1", 0, MOTION_WALK, 8},  {"G1", 1, MOTION_STAND, 6},
    {"G1", 2, MOTION_FIDGET, 6}, {"G1", 4, MOTION_WINCE, 4}, {"G1", 5, MOTION_DIE, 6},
    {"SA", 0, MOTION_SHOOT, 6},
};

/* A body or a layer. */
typedef struct {
    const char *prefix;
    const IeDemoAction *actions;
    size_t count;
    Figure figure;
    Gear gear;
} IeDemoCreature;

static const IeDemoCreature creatures[] = {
    {"MTSK", ACTIONS(tusker_actions), FIGURE_BRUTE, GEAR_NONE},
    /* A falling creature drops its weapon, so Icewind Dale's layers have no death. */
    {"MTSKA", ACTIONS(tusker_actions) - 1, FIGURE_BRUTE, GEAR_AXE},
    {"MDRK", ACTIONS(drake_actions), FIGURE_DRAKE, GEAR_NONE},
    {"CEFR1", ACTIONS(ranger_actions), FIGURE_RANGER, GEAR_NONE},
    {"WQMS1", ACTIONS(equipment_actions) - 1, FIGURE_RANGER, GEAR_SWORD},
    {"WQMD1", ACTIONS(equipment_actions) - 1, FIGURE_RANGER, GEAR_SHIELD},
    {"WQMBW", equipment_actions + 1, COUNT_OF(equipment_actions) - 1, FIGURE_RANGER, GEAR_BOW},
    {"WQMH0", ACTIONS(equipment_actions), FIGURE_RANGER, GEAR_HELMET},
};

static const struct {
    const char *stem;
    uint16_t type;
    const char *text;
} texts[] = {
    {"ANIMATE", TYPE_IDS, "IDS V1.0\r\n0x6321 RANGER\r\n0x7F90 DRAKE\r\n0xE7A0 TUSKER\r\n"},
    {"6321", TYPE_INI,
     "// CEFR ranger\r\n[general]\r\nanimation_type=6000\r\nmove_scale=9\r\n\r\n[character]\r\n"
     "resref=CEFR\r\narmor_max_code=1\r\nsplit_bams=1\r\nfalse_color=1\r\nequip_helmet=1\r\n"
     "height_code=WQM\r\n"},
    {"7F90", TYPE_INI,
     "// MDRK drake\r\n[general]\r\nanimation_type=7000\r\nmove_scale=12\r\n\r\n[monster]\r\n"
     "resref=MDRK\r\nsplit_bams=0\r\n"},
    {"E7A0", TYPE_INI,
     "// MTSK tusker\r\n[general]\r\nanimation_type=E000\r\nmove_scale=7\r\n\r\n"
     "[monster_icewind]\r\nresref=MTSK\r\n"},
};

static const Range material_ranges[MATERIAL_COUNT] = {
    [MATERIAL_METAL] = RANGE_METAL,       [MATERIAL_TRIM] = RANGE_MINOR_CLOTH,
    [MATERIAL_CLOTH] = RANGE_MAJOR_CLOTH, [MATERIAL_SKIN] = RANGE_SKIN,
    [MATERIAL_LEATHER] = RANGE_LEATHER,   [MATERIAL_BONE] = RANGE_ARMOUR,
    [MATERIAL_DARK] = RANGE_HAIR,
};

/* An object. */
typedef struct {
    IeDemoMember *members;
    size_t count;
} IeDemoArchive;

static bool add_member(IeDemoArchive *archive, const char *stem, uint16_t type, Blob *content)
{
    APPEND(archive, archive->members, archive->count) =
        (IeDemoMember){stem, type, object_adopt(archive, content)};
    return content;
}

/* An object. */
static Paints *mix_paints(Figure figure, bool false_colour)
{
    Paints *paints = NEW(Paints);
    Colour colours[BAM_COLOURS] = {{0, 255, 0, 255}};
    paint_stand_ins(colours);
    paints->shades = RANGE_SHADES;
    for (Material material = 0; material < MATERIAL_COUNT; material++) {
        Pixel first = RANGES_START + material_ranges[material] * RANGE_SHADES;
        paints->ramps[material] = first;
        for (Pixel i = 0; !false_colour && i < RANGE_SHADES; i++)
            colours[first + i] = puppet_colour(figure, material, i / (RANGE_SHADES - 1.0));
    }
    blend_ranges(colours);
    Palette *palette = palette_new(BAM_COLOURS);
    for (size_t i = 0; i < BAM_COLOURS; i++)
        palette->swatches[i].colour = (Colour){colours[i].r, colours[i].g, colours[i].b, 255};
    palette->shadow = BAM_SHADOW;
    palette->swatches[BAM_SHADOW] = (Swatch){{0, 0, 0, 128}, ROLE_SHADOW, .range = 0};
    palette_finish(palette);
    paints->palette = object_adopt(paints, palette);
    return paints;
}

static Bam *start_bam(const Paints *paints)
{
    Bam *bam = NEW(Bam);
    bam->palette[0] = (Colour){0, 255, 0, 0};
    for (size_t i = BAM_SHADOW + 1; i < BAM_COLOURS; i++) {
        bam->palette[i] = paints->palette->swatches[i].colour;
        bam->palette[i].a = 0;
    }
    return bam;
}

/* The cycles before this one that the file is not responsible for stay empty. */
static bool draw_cycle(Bam *bam, size_t cycle, Pose pose, int steps, const Paints *paints,
                       Error *error)
{
    uint32_t frames[MOST_STEPS] = {0};
    while (bam->cycle_count < cycle)
        if (!bam_set_cycle(bam, bam->cycle_count, frames, 0, error))
            return false;
    bool loops = pose.motion <= MOTION_WALK;
    for (int step = 0; step < steps; step++) {
        pose.phase = steps == 1 ? 1 : (double)step / (steps - !loops);
        SCOPED Bitmap *picture = puppet_draw(&pose, paints);
        frames[step] = (uint32_t)bam->frame_count;
        if (!bam_set_frame(bam, bam->frame_count, picture, error))
            return false;
    }
    return bam_set_cycle(bam, cycle, frames, (size_t)steps, error);
}

/* Which of its action's cycles a file has. */
typedef struct {
    const char *ending;
    size_t first, end;
    double degrees; /* between two */
} Sides;

static bool add_file(IeDemoArchive *archive, const IeDemoCreature *creature, const char *suffix,
                     Sides sides, const Paints *paints, Error *error)
{
    SCOPED Bam *bam = start_bam(paints);
    bam->compressed = creature->figure == FIGURE_RANGER;
    for (const IeDemoAction *action = creature->actions;
         action < creature->actions + creature->count; action++) {
        Pose pose = {creature->figure, action->motion, .gear = creature->gear,
                     .gear_alone = creature->gear != GEAR_NONE};
        for (size_t side = sides.first; !strcmp(action->suffix, suffix) && side < sides.end;
             side++) {
            pose.heading = (double)side * sides.degrees;
            if (!draw_cycle(bam, action->block * DRAWN_SIDES + side, pose, action->steps, paints,
                            error))
                return false;
        }
    }
    Name stem = name_format("%s%s%s", creature->prefix, suffix, sides.ending);
    return add_member(archive, stem, TYPE_BAM, bam_write(bam, error));
}

static bool add_creature(IeDemoArchive *archive, const IeDemoCreature *creature, Error *error)
{
    static const Sides western = {"", 0, 5, 45}, eastern = {"E", 5, 8, 45};
    static const Sides mirrored = {"", 0, DRAWN_SIDES, 22.5};
    SCOPED Paints *paints = mix_paints(creature->figure, creature->figure == FIGURE_RANGER);
    for (size_t i = 0; i < creature->count; i++) {
        const char *suffix = creature->actions[i].suffix;
        if (i && strcmp(suffix, creature->actions[i - 1].suffix) == 0)
            continue;
        bool added = creature->figure == FIGURE_BRUTE
                         ? add_file(archive, creature, suffix, western, paints, error) &&
                               add_file(archive, creature, suffix, eastern, paints, error)
                         : add_file(archive, creature, suffix, mirrored, paints, error);
        if (!added)
            return false;
    }
    return true;
}

/* The ranger's paper doll, and a banner of the drake as an Enhanced Edition would have it. */
static void add_stills(IeDemoArchive *archive)
{
    SCOPED Paints *stand_ins = mix_paints(FIGURE_RANGER, true);
    SCOPED Bitmap *doll = puppet_draw(&(Pose){.figure = FIGURE_RANGER}, stand_ins);
    add_member(archive, "CEFR1INV", TYPE_PLT, make_plt(doll));
    SCOPED Paints *scales = mix_paints(FIGURE_DRAKE, false);
    SCOPED Bitmap *banner = puppet_draw(&(Pose){FIGURE_DRAKE, .heading = 45}, scales);
    add_member(archive, "MOS0001", TYPE_PVRZ, make_pvrz(banner));
    add_member(archive, "BANNER", TYPE_BAM, make_bam2(banner, 1));
}

bool demo_write_infinity(const char *folder, Error *error)
{
    SCOPED IeDemoArchive *archive = NEW(IeDemoArchive);
    for (size_t i = 0; i < COUNT_OF(creatures); i++)
        if (!add_creature(archive, &creatures[i], error))
            return false;
    add_stills(archive);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_member(archive, texts[i].stem, texts[i].type, blob_copy(bytes_of_text(texts[i].text)));
    SCOPED Blob *bif = make_bif(archive->members, archive->count);
    SCOPED Blob *key = make_key(archive->members, archive->count, "data\\sprites.bif", bif->size);
    return demo_put(folder, "data/sprites.bif", bif, error) &&
           demo_put(folder, "chitin.key", key, error);
}
