/* What the files of the tree share. */
#pragma once

#include "creaturefs/image/png.h"
#include "creaturefs/tree/change.h"
#include "creaturefs/tree/drawing.h"
#include "creaturefs/tree/tree.h"

/* tree.c: the tree of another view of the same store. It holds the two views, but not `tree`. */
Tree *tree_view(Tree *tree, Store *store, Store *latest);

/* sprite_folders.c */
extern const NodeKind sprites_folder, new_frame_file;

/* sprites.c */
/* A hash of all that a sprite depends on. */
bool sprite_stamp(Tree *tree, const SpriteName *name, uint64_t *stamp, Error *error);
Sprite *tree_sprite_from(Tree *tree, SpriteName name, const Blob *content, Error *error);
/* The patch of a sprite whose latest copy has one. */
SpriteEdits *latest_edits(Tree *tree, SpriteName name, Error *error);

/* files.c */
extern const NodeKind files_folder;
/* The resource that a user's file name stands for, if its extension is the game's; else NULL. */
Name resource_named(const Tree *tree, const char *name);

/* catalogue.c: the creatures that have a file as their own; the values of Catalogue.users. */
typedef struct {
    const Creature *first, **others;
    size_t other_count;
    uint64_t stamp;
} Users;

/* The first creature that has the file as its own. Borrowed until the next change. */
Answer find_owner(Tree *tree, Name file, const Creature **owner, Error *error);
/* These two take a file of a creature that tree_creature has just given. */
const Users *users_of(const Tree *tree, const CreatureFile *file);
/* Whether it exists, and is the creature's own. */
bool creature_has_file(Tree *tree, const CreatureFile *file);

/* creature_ini.c */
extern const NodeKind creature_ini_file;

/* sequence.c */
Rect cel_box(const Cel *cel, Rect frame);

/* drawing.c */
/* A cel's frame, mirrored and moved to its place. */
Bitmap *cel_decode(Tree *tree, const Step *step, const Cel *cel, Purpose purpose, Error *error);

/* frames.c */
void frames_list(const Sequence *sequence, Node folder, Listing *listing);

/* previews.c */
extern const NodeKind gif_file, portrait_file;

/* sequence_ini.c */
extern const NodeKind sequence_ini_file;

/* palettes.c: each adds a palette.gpl, where there is one. */
void list_sprite_palette(const Sprite *sprite, Key key, Listing *listing);
bool list_creature_palette(Tree *tree, const Key *key, Listing *listing, Error *error);

/* refit.c: the pictures with which a batch fills new sprite files. */
typedef struct Refit Refit;

Refit *refit_new(void);
/* For a save that has been judged, and is not stored yet. `refit` may be NULL. */
bool refit_wants(const Refit *refit, Tree *tree, const SaveRequest *request);
void refit_add(Refit *refit, const SaveRequest *request);
/* Whether such a save ends the batch, or must build on the finished files. */
bool refit_must_finish(const Refit *refit, const SaveRequest *request, const Change *change);
/* Makes their files anew with fitted palettes, as one more save of the batch. */
bool refit_finish(const Refit *refit, Tree *tree, Error *error);

/* sprite_ini.c */
void list_sprite_ini(const Sprite *sprite, Key key, Listing *listing);
