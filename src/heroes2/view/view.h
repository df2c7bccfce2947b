/* The nodes and sequences in a creature's folder. */
#pragma once

#include "heroes2/creature/creatures.h"

#include "creaturefs/tree/tracks.h"

/* The game reads a frame's number as a signed byte. */
#define PLAYABLE_FRAMES 128

/* lists.c */
/* NO_FRAME for the game's -1. */
uint32_t frame_at(const Frm *frm, const FrmField *list, size_t step);
bool find_list_tracks(Tree *tree, const Key *key, const FrmField *list, Tracks *tracks,
                      Error *error);
bool store_frm_list(const NewList *list, Save *save, Error *error);

/* actions.c */
extern const char *const heroes2_directions[]; /* ends with NULL */
/* The name of an action; NULL past the last. */
const char *heroes2_action(size_t number);
/* NULL unless the FRM has a list for it. */
const FrmField *list_named(const char *action, const char *direction);
Answer heroes2_find_animation(Tree *tree, Name creature, const char *action,
                              const char *orientation, Node *folder, Error *error);
extern const NodeKind weapon_folder;
extern const SequenceKind heroes2_portrait;

/* creature_folder.c */
bool heroes2_list(Tree *tree, const Key *key, Listing *listing, Error *error);

/* sounds.c */
Answer heroes2_lookup(Tree *tree, const Key *key, const char *name, Node *found, Error *error);
