/* What every fuzz target needs. A target says which demo files seed it in a comment of the form
 * "Seeds: GLOB ...", with globs below the demo's folder or its export (see scripts/fuzz). */
#pragma once

#include "creaturefs/base/blob.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes a file into a private folder, for parsers that read from disk, and returns its path,
 * which is a Name. Subfolders are made as needed. */
const char *fuzz_file(const char *name, Bytes content);
/* Stops the log from echoing. */
void fuzz_quietly(void);
