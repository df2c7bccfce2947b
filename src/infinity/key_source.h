/* A KEY and the archives that it names, as one source. Its path is the KEY's. */
#pragma once

#include "creaturefs/store/source.h"

extern const SourceKind key_source;
