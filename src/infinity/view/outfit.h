/* What a weapon's folder shows: a body with some layers, and where their cycles are. */
#pragma once

#include "catalogue.h"
#include "sprites.h"

#define MOST_LAYERS 5
#define BARE_OUTFIT "default"
#define FRAME_MILLISECONDS (1000.0 / 15)

/* In a key, `weapon` is the folder's name, `action` the index of a move, and `flags` has: */
#define KEY_VARIANT_MASK 0x7FFFU /* which cycle of an effect, or which doll */
#define KEY_LAYER_ALONE 0x8000U

/* Borrowed until the next change. */
typedef struct {
    Tree *tree;
    const Body *body;
    const IeLayer *layers[MOST_LAYERS];
    size_t layer_count;
    bool finds_empty_cycles; /* to give them their first steps */
} Outfit;

/* `name` is "default", a layer's folder, or several with + between them. */
bool outfit_parse(Tree *tree, const Body *body, const char *name, Outfit *outfit);
bool outfit_of(Tree *tree, const Key *key, Outfit *outfit, Error *error);
const IeLayer *outfit_layer_at(const Outfit *outfit, Depth depth); /* or NULL */

/* False for the one of two moves with the same cycles that the body's slot does not pick. */
bool move_suits_slot(const Body *body, const Move *move);

/* One move from one side. */
typedef struct {
    const Move *move;
    unsigned variant, side;
} MoveView;

/* A cycle of one file. Unless the answer is FOUND, the rest is zero. */
typedef struct {
    Answer answer;  /* DAMAGED if the game names the file, but it cannot be opened */
    Sprite *sprite; /* held for the caller */
    SpriteName name;
    const FrameList *cycle;
    size_t number;
    bool has_art; /* more than filler */
    bool mirrored;
} IeTrack;

/* These log damage. Their error means something only where they answer UNREADABLE. */

/* `art` is the body's or a layer's. `palette` replaces the file's in previews, and may be NULL. */
IeTrack find_track(const Outfit *outfit, const Artwork *art, MoveView view, unsigned part,
                   Name palette, Error *error);
/* The second copy of a body's track, if its move has one. */
IeTrack find_twin(const Outfit *outfit, MoveView view, Error *error);

/* These answer FOUND, ABSENT or UNREADABLE. */

/* FOUND if the track of any part has art. */
Answer find_art(const Outfit *outfit, const Artwork *art, MoveView view, Error *error);
/* FOUND if each odd side of the body only repeats the side before it. */
Answer find_paired_sides(const Outfit *outfit, const Move *move, Error *error);
/* FOUND if the game could show the outfit in this move, and there is something to show. */
Answer outfit_offers(const Outfit *outfit, const Move *move, unsigned variant, Error *error);
