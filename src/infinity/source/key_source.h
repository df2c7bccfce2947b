/* A KEY and the archives that it names, as one source. Its path is the KEY's. */
#pragma once

#include "creaturefs/store/source.h"

extern const SourceKind key_source;

/* Up to `most` first bytes of a resource that the source has, without inflating the rest. */
Blob *key_source_head(Source *source, Name name, size_t most, Error *error);
