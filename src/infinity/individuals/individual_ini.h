/* An individual's creature.ini: what it is drawn from. */
#pragma once

#include "creaturefs/tree/node.h"

/* The key's subject is the CRE. */
extern const NodeKind individual_ini_file;
