/* The sequence interface: an animation as timed steps, each a list of cels from back to front.
 *
 * A game only says which stored frames go where. Canvas, PNG, GIF, sequence.ini and cutting a saved
 * picture back into its cels are shared. */
#pragma once

#include "creaturefs/tree/sprites.h"

typedef enum {
    CEL_ART,   /* drawn and edited */
    CEL_FIXED, /* drawn and never edited */
    CEL_TWIN, /* not drawn: a second stored copy of the cel before it, which takes the same edits */
} CelRole;

typedef struct {
    SpriteName sprite;
    uint32_t frame;
    int dx, dy; /* applied after mirroring */
    bool mirrored;
    CelRole role;
    const Palette *look; /* if set, replaces the sprite's in previews; the sequence holds it */
} Cel;

typedef struct {
    size_t first_cel, cel_count;
    double milliseconds;
    Rect box;
    const Palette *palette; /* NULL unless all its drawn cels have the same */
} Step;

/* An object. It names its sprites and does not hold them. */
typedef struct {
    Step *steps;
    size_t step_count;
    Cel *cels;
    size_t cel_count;
    const char *why_read_only; /* set by the game to refuse saves; static text */
    const char *cycle;         /* set by the game for sequence.ini; static text or a Name */
    bool frames_are_editable;  /* set by the game if one number names a whole step */
    /* Worked out by the shared code. */
    Rect box, canvas;
    uint64_t stamp;
} Sequence;

typedef enum {
    FOR_FRAMES,
    FOR_PREVIEW, /* a GIF or a folder picture: may add steps and offsets */
} Purpose;

typedef struct Tracks Tracks; /* both are in tracks.h */
typedef struct NewList NewList;

struct SequenceKind {
    bool (*build)(Tree *tree, const Key *key, Purpose purpose, Sequence *sequence, Error *error);
    /* Optional: more entries for the folder of frames. */
    bool (*list_more)(Tree *tree, const Key *key, Listing *listing, Error *error);

    /* Optional, for sequences that can be given a new list. They may have no steps yet. */
    bool (*find_tracks)(Tree *tree, const Key *key, Tracks *tracks, Error *error);
    /* For a list that is no cycle of its sprite file. */
    bool (*store_list)(const NewList *list, Save *save, Error *error);
};

/* For `build`: starts a step, which is a transparent picture until it gets a cel. */
void sequence_add_step(Sequence *sequence, double milliseconds);
/* Adds a cel to the last step. `sprite` is the one that the cel names, and has that frame. */
void sequence_add_cel(Sequence *sequence, const Sprite *sprite, Cel cel);

/* What a node of that kind and key shows. */
Sequence *sequence_of(Tree *tree, const Node *node, Purpose purpose, Error *error);
/* The step as one bitmap, whose palette is the one to show it in. */
Bitmap *step_draw(Tree *tree, const Sequence *sequence, const Step *step, Purpose purpose,
                  Error *error);

/* The folder of a sequence's frames and its sequence.ini. */
Node sequence_folder(const SequenceKind *kind, Key key);
/* Lists that folder as `orientation`, with `orientation`.gif beside it. */
void sequence_list(Listing *listing, const char *orientation, const SequenceKind *kind, Key key);
Node sequence_gif(const SequenceKind *kind, Key key);
/* Lists folder.png and .directory, if the sequence's first step shows anything. */
bool portrait_list(Tree *tree, const SequenceKind *kind, Key key, Listing *listing, Error *error);
