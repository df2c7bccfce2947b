/* Which creatures there are, and their files. */
#pragma once

#include "heroes2/format/creatures_xml.h"

#include "creaturefs/heroes2/frm.h"
#include "creaturefs/tree/tree.h"

#define PALETTE_FILE "KB.PAL"
#define PALETTE_PICTURE "H2PALETTE.BMP" /* Ironfist's, which serves where there is no other */

/* species.c */
extern const SpeciesTable built_in_species;

/* That of creatures.xml. */
SpeciesTable *read_own_table(Tree *tree, Error *error);
/* A copy whose texts are Names. */
Species species_interned(const Species *row);

bool heroes2_catalogue(Tree *tree, Catalogue *catalogue, Error *error);
bool heroes2_check_bin(Tree *tree, Name name, const Blob *content, Error *error);
/* A creature's row and its FRM. */
const Species *species_of(Tree *tree, const Key *key, Frm *frm, Error *error);

bool read_frm(Store *view, Name name, Frm *frm, Error *error);
bool put_frm(Save *save, Name name, const Frm *frm, Error *error);
/* An FrmSetting's `warn`, with a Save for its context. */
void warn_of_frm_line(void *save, unsigned line, const char *text);

/* Whether the resource exists, or an archive could take its name. */
bool check_resource_name(Tree *tree, Name name, Error *error);
bool copy_resource(Save *save, Name from, Name to, Error *error);
