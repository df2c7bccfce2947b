/* The forms in which Ironfist and fheroes2's mods keep their resources in git. */
#pragma once

#include "creaturefs/import/maker.h"

extern const SourceFormat ironfist_formats[];
/* frm.ini, for a creature that has no FRM yet. */
extern const SourceFormat creature_formats[];

/* Stores an INI as the FRM of this name, which need not exist. */
bool put_frm_from_ini(Tree *tree, Name name, Bytes text, Save *save, Error *error);
