/* The invented games. Each function fills a folder that does not exist yet. */
#pragma once

#include "creaturefs/base/blob.h"

bool demo_write_heroes2(const char *folder, Error *error);
bool demo_write_infinity(const char *folder, Error *error);
bool demo_write_rift(const char *folder, Error *error);

/* Writes one of a demo's files, making the folders in `name`. */
bool demo_put(const char *folder, const char *name, const Blob *content, Error *error);
