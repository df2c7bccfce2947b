/* What the files of Heroes II share. */
#pragma once

#include "creaturefs/heroes2/frm.h"
#include "creaturefs/tree/tree.h"

#define PALETTE_FILE "KB.PAL"
#define PALETTE_PICTURE "H2PALETTE.BMP" /* Ironfist's, which serves where there is no other */
#define CREATURES_FILE "CREATURES.XML"

/* agg_source.c */
extern const SourceKind agg_source;
bool agg_file_is_sound(const char *path);

/* types.c */
extern const ResourceType heroes2_types[];
bool heroes2_is_creatures_file(Name name);

/* sources.c */
Claim heroes2_claim(const char *path);
bool heroes2_add_layers(Store *store, const char *path, Error *error);
bool heroes2_is_resource(Name name);

/* A row of the creature table; the `detail` of a Creature. Files are resource names. */
typedef struct {
    const char *name, *icn, *frm;
    const char *missile; /* or NULL */
    bool flies;
} Species;

/* An object. */
typedef struct {
    const Species *rows;
    size_t count;
} SpeciesTable;

/* species.c */
extern const SpeciesTable built_in_species;
/* creatures_xml.c */
SpeciesTable *creatures_xml_parse(Bytes text, Error *error);

/* creatures.c */
bool heroes2_catalogue(Tree *tree, Catalogue *catalogue, Error *error);
bool heroes2_check_bin(Tree *tree, Name name, const Blob *content, Error *error);
/* A creature's row and its FRM. */
const Species *species_of(Tree *tree, const Key *key, Frm *frm, Error *error);

/* lists.c */
/* NO_FRAME for the game's -1. */
uint32_t frame_at(const Frm *frm, const FrmField *list, size_t step);
bool find_list_tracks(Tree *tree, const Key *key, const FrmField *list, Tracks *tracks,
                      Error *error);
bool store_frm_list(const NewList *list, Save *save, Error *error);

/* actions.c */
Answer heroes2_find_animation(Tree *tree, Name creature, const char *action,
                              const char *orientation, Node *folder, Error *error);
extern const NodeKind weapon_folder;
extern const SequenceKind heroes2_portrait;

/* creature_folder.c */
bool heroes2_list(Tree *tree, const Key *key, Listing *listing, Error *error);
