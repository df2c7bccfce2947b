/* The forms in which Ironfist and fheroes2's mods keep their resources in git. */
#pragma once

#include "creaturefs/import/maker.h"

extern const SourceFormat ironfist_formats[];
/* frm.ini, for a creature that has no FRM yet. */
extern const SourceFormat creature_formats[];
