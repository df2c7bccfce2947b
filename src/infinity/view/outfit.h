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
} Outfit;

/* `name` is "default", a layer's folder, or several with + between them. */
bool outfit_parse(Tree *tree, const Body *body, const char *name, Outfit *outfit);
bool outfit_of(Tree *tree, const Key *key, Outfit *outfit, Error *error);
const IeLayer *outfit_layer_at(const Outfit *outfit, Depth depth); /* or NULL */

/* One move from one side. */
typedef struct {
    const Move *move;
    unsigned variant, side;
} MoveView;

/* A cycle of one file. Drop its sprite, which is NULL if there is no such cycle. */
typedef struct {
    Sprite *sprite;
    SpriteName name;
    const Cycle *cycle;
    size_t number;
    bool mirrored;
    bool is_damaged; /* the file is there, but cannot be read */
} IeTrack;

/* `art` is the body's or a layer's. `palette` replaces the file's in previews, and may be NULL. */
IeTrack find_track(const Outfit *outfit, const Artwork *art, MoveView view, unsigned part,
                   Name palette);
/* The second copy of a body's track, if its move has one. */
IeTrack find_twin(const Outfit *outfit, MoveView view);
bool has_art(const Outfit *outfit, const Artwork *art, MoveView view);
/* Whether each odd side of the body only repeats the side before it. */
bool comes_in_pairs(const Outfit *outfit, const Move *move);
/* Whether the game could show the outfit in this move, and there is something to show. */
bool outfit_offers(const Outfit *outfit, const Move *move, unsigned variant);
