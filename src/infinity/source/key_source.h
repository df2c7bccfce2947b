/* A KEY and the archives that it names, as one source. Its path is the KEY's. */
#pragma once

#include "creaturefs/store/source.h"
#include "creaturefs/store/zip_file.h"

extern const SourceKind key_source;

/* The same for a KEY whose archives are members of the ZIP that it lies in. It is no layer: it
 * watches nothing, and is only read. */
Source *key_source_in_zip(const ZipFile *zip, const ZipMember *key, Error *error);
