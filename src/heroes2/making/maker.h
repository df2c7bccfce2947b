/* What `import` and `clone` can make of Heroes II. */
#pragma once

#include "creaturefs/import/maker.h"

extern const Maker heroes2_maker;
