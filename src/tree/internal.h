/* What the files of the tree share. */
#pragma once

#include "creaturefs/image/png.h"
#include "creaturefs/tree/drawing.h"
#include "creaturefs/tree/tree.h"

/* tree.c: the tree of another view of the same store. It holds the two views, but not `tree`. */
Tree *tree_view(Tree *tree, Store *store, Store *latest);

/* sprite_folders.c */
extern const NodeKind sprites_folder;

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

/* These two take a file of a creature that tree_creature has just given. */
const Users *users_of(const Tree *tree, const CreatureFile *file);
/* Whether it exists, and is the creature's own. */
bool creature_has_file(Tree *tree, const CreatureFile *file);

/* creature_ini.c */
extern const NodeKind creature_ini_file;

/* sequence.c */
Sequence *sequence_of(Tree *tree, const Node *node, Purpose purpose, Error *error);
Rect cel_box(const Cel *cel, Rect frame);

/* drawing.c */
/* A cel's frame, mirrored and moved to its place. */
Bitmap *cel_decode(Tree *tree, const Step *step, const Cel *cel, Purpose purpose, Error *error);
/* The step as one bitmap, whose palette is the one to show it in. */
Bitmap *step_draw(Tree *tree, const Sequence *sequence, const Step *step, Purpose purpose,
                  Error *error);

/* frames.c */
void frames_list(const Sequence *sequence, Node folder, Listing *listing);

/* previews.c */
extern const NodeKind gif_file, portrait_file;

/* sequence_ini.c */
extern const NodeKind sequence_ini_file;
