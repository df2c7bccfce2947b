/* All that the shared code knows of a game. */
#pragma once

#include "creaturefs/tree/catalogue.h"
#include "creaturefs/tree/forecast.h"
#include "creaturefs/tree/save.h"
#include "creaturefs/tree/sequence.h"

typedef struct {
    const char *extension; /* upper case, without the dot */
    bool is_sprite;        /* shown under /_sprites, and checked by decoding every frame */
    /* Whether content is sound, for `check` and for saves into /_files. The caller names the file.
     * NULL for sprites and for kinds that are only passed through. */
    bool (*check)(Tree *tree, Name name, const Blob *content, Error *error);
    /* A sprite file with no frames, for mkdir. NULL if none can be made. */
    Blob *(*blank)(void);
    /* In its place, for a file that is one picture of a fixed size: a transparent one. */
    Blob *(*blank_of_size)(int width, int height);
    /* Optional: as Game.forecast, for what depends on no creature. The resource exists. */
    bool (*forecast)(Tree *tree, Name name, Forecast *forecast, Error *error);
    const char *only_name; /* set if other files with its extension are no resources */
} ResourceType;

/* A -o option of one game, read with store_setting. */
typedef struct {
    const char *name;
    const char *values; /* "FILE", which is made absolute, or the choices, as in "y|z" */
    const char *help;
} GameOption;

/* What the palette of one of a creature's files is to that creature. */
typedef enum {
    PALETTE_APART, /* not the body's, as a paper doll's is */
    PALETTE_OF_BODY,
    PALETTE_REPLACED, /* the body's, and the game puts other colours at its indices */
} PaletteUse;

/* How sure a game is that a SOURCE is its own. */
typedef enum { CLAIM_NONE, CLAIM_MAYBE, CLAIM_LOOSE_FILES, CLAIM_ARCHIVE } Claim;

typedef struct {
    const char *title;
    StoreRules rules;
    Claim (*claim)(const char *path);
    const ResourceType *types; /* ends with a NULL extension */
    const GameOption *options; /* ends with a NULL name; may be NULL */
    /* Whether the game could load a new resource of this name, whose extension is known. */
    bool (*check_name)(Name name, Error *error);

    /* Optional: warnings that a user should see on the terminal, before a mount detaches. */
    void (*start)(Tree *tree);
    /* Finds the creatures. Damage is logged and never stops it; it fails only for what cannot be
     * read just now. It must not ask for the catalogue. */
    bool (*catalogue)(Tree *tree, Catalogue *catalogue, Error *error);
    /* Adds the game's own entries to a creature's folder: its weapons and its leaves. */
    bool (*list)(Tree *tree, const Key *key, Listing *listing, Error *error);
    /* Optional: unlisted names in a creature's folder, and at the root. */
    Answer (*lookup)(Tree *tree, const Key *key, const char *name, Node *found, Error *error);
    Answer (*lookup_root)(Tree *tree, const char *name, Node *found, Error *error);
    /* Optional: more entries for the root, which `lookup_root` must find too. */
    bool (*list_root)(Tree *tree, Listing *listing, Error *error);
    /* Optional: without it, no creature has a palette.gpl. */
    PaletteUse (*palette_use)(Tree *tree, const Creature *creature, Name file);
    /* Optional: see tree_find_animation. */
    Answer (*find_animation)(Tree *tree, Name creature, const char *action, const char *orientation,
                             Node *folder, Error *error);
    /* Its first step is the folder picture. With no steps there is none. */
    const SequenceKind *portrait;
    /* Optional: see import/maker.h. Without it, an import only changes what is there. */
    const struct Maker *maker;
    /* Optional: warns of what would go wrong in the game (forecast.h). A change asks about the
     * creatures that list one of its resources, in any role. It passes over damage, and fails only
     * for what cannot be read just now. */
    bool (*forecast)(Tree *tree, const Creature *creature, Forecast *forecast, Error *error);

    /* `content` is that of name->file, but may be newer than the store shows. The sprite may adopt
     * a hold on it. The caller names the file in an error. Neither this nor the next function asks
     * for the catalogue. */
    Sprite *(*open_sprite)(Tree *tree, const SpriteName *name, const Blob *content, Error *error);
    /* A hash of all that the sprite depends on besides its name and its file's content. */
    bool (*sprite_context)(Tree *tree, const SpriteName *name, uint64_t *hash, Error *error);
} Game;

/* The strongest claim on any file in a folder, dot files aside. A folder that cannot be listed
 * gives none. */
Claim claim_on_files(const char *folder, Claim (*claim_file)(const char *path));

/* The row for a name's extension, or NULL. */
const ResourceType *resource_type(const ResourceType *types, const char *name);
