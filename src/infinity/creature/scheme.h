/* The animation schemes: which file and cycle show which action from which side. */
#pragma once

#include "creaturefs/base/name.h"

/* Sides count clockwise from south. */
#define SIDE_COUNT 16
#define MOST_MOVES 48
#define MOST_PARTS 9

/* How the sides of one action, a block, lie among a file's cycles. */
typedef struct {
    uint8_t block_size;
    uint8_t first_side, step; /* of the sides that it has */
    uint8_t last_in_main;     /* the others are in the E file, unless they are mirrored */
    bool mirrors;
} Layout;

typedef struct {
    size_t cycle;
    unsigned drawn_side; /* before mirroring */
    bool in_e_file, mirrored;
} CyclePlace;

/* False for a side that the layout does not have. */
bool layout_place(const Layout *layout, unsigned block, unsigned side, CyclePlace *place);
bool layout_has_e_files(const Layout *layout);
/* For Planescape, where each file has its own. */
const Layout *layout_for_cycle_count(size_t count);
const char *side_name(const Layout *layout, unsigned side);

typedef enum {
    MOVE_ATTACK = 1,    /* played only with what is in both hands */
    MOVE_IF_CASTER = 2, /* of two moves with the same cycles, the slot's `caster` picks one */
    MOVE_UNLESS_CASTER = 4,
    MOVE_EACH_CYCLE = 8, /* every cycle is a variant of the action */
} MoveFlag;

/* An action, or some of its sides. File names are patterns, in which lower-case letters stand for:
 *   p  the prefix     c  its first letter     r  the rest of it
 *   q  the part       d  the side's digit     w  a layer's code, or nothing for the body */
typedef struct {
    const char *action;
    const char *whole; /* the file of layers and of an unsplit body */
    uint8_t block;
    const char *split;    /* the file of a split body; NULL if that lacks the action */
    uint8_t flags;        /* MoveFlags */
    const char *twin;     /* another file of a split body that holds the same cycles */
    const Layout *layout; /* if not the scheme's */
    const char *ini_key;  /* that may name the file instead */
} Move;

/* When a scheme that has E files does without them, and mirrors. */
typedef enum {
    MIRROR_NEVER,
    MIRROR_IF_FILE_IS_MISSING,
    MIRROR_UNLESS_EXTENDED, /* by the slot's extend_direction */
    MIRROR_IF_ASKED,        /* by the slot's mirror */
} MirrorRule;

typedef enum {
    LAYERS_NONE,
    LAYERS_BY_LETTER, /* under the creature's prefix */
    LAYERS_BY_CODE,   /* likewise, with an item's two letters */
    LAYERS_BY_HEIGHT, /* shared by all characters of one size */
} LayerStyle;

/* Where a layer is drawn. An outfit has at most one of each. */
typedef enum {
    DEPTH_SHADOW = 'S',
    DEPTH_BODY = 'B',
    DEPTH_WEAPON = 'W',
    DEPTH_OFF_HAND = 'O',
    DEPTH_HELMET = 'H',
    DEPTH_OVERLAY = 'G',
} Depth;

typedef struct {
    const char *name;
    unsigned family; /* the first digit of its slots, as in animation_type */
    const Move *moves;
    size_t move_count;
    const Layout *layout; /* NULL if it follows from each file's cycle count */
    const Layout *mirrored_layout;
    MirrorRule mirror_rule;
    bool can_split;
    bool may_pair;                 /* cycles 2n and 2n + 1 may be one drawing */
    bool is_shadowless;            /* index 1 is an ordinary colour */
    unsigned parts;                /* 0 for one */
    const char *const *part_names; /* NULL for digits from 1 */
    LayerStyle layers;
    const char *const *depths; /* for each side, Depths from back to front; NULL for the usual */
    const char *foreign;       /* patterns of files that show a prefix to be of another scheme */
} Scheme;

typedef enum {
    SCHEME_EFFECT,
    SCHEME_QUADRANT,
    SCHEME_MULTI,
    SCHEME_MULTI_NEW,
    SCHEME_LAYERED_SPELL,
    SCHEME_ANKHEG,
    SCHEME_TOWN_STATIC,
    SCHEME_CHARACTER,
    SCHEME_CHARACTER_OLD,
    SCHEME_MONSTER,
    SCHEME_MONSTER_OLD,
    SCHEME_LAYERED,
    SCHEME_LARGE,
    SCHEME_LARGE16,
    SCHEME_AMBIENT_STATIC,
    SCHEME_AMBIENT,
    SCHEME_FLYING,
    SCHEME_ICEWIND,
    SCHEME_PLANESCAPE,
    SCHEME_PLANESCAPE_PIECE,
    SCHEME_COUNT,
} SchemeId;

extern const Scheme schemes[SCHEME_COUNT];

const Scheme *scheme_named(const char *name); /* in any case; NULL if there is none */
const Scheme *scheme_of_slot(unsigned number);
const char *scheme_depths(const Scheme *scheme, unsigned side);

/* What the letters of a pattern stand for. */
typedef struct {
    const char *prefix, *code, *part;
    unsigned side;
    bool e_file;
} Spelling;

/* The name of the BAM; NULL if no resource can have it, since it was never met. A blank ends the
 * pattern. */
Name spell_file(const char *pattern, Spelling spelling);
/* The same for a file that is to be made. */
Name spell_new_file(const char *pattern, Spelling spelling);
const char *scheme_part_name(const Scheme *scheme, unsigned part);
