/* New creatures, clones and missing actions, for `import`. */
#pragma once

#include "creaturefs/import/maker.h"

extern const Maker infinity_maker;
