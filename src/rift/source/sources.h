/* What a SOURCE is for RIFT: an install, a folder of loose files, or one of them. */
#pragma once

#include "creaturefs/tree/game.h"
#include "user_names.h"

/* Its path is that of the manifest. */
extern const SourceKind install_source;

Claim rift_claim(const char *path);
bool rift_add_layers(Store *store, const char *path, Error *error);
/* What the store's settings say. Its files are read once, when the sources are first opened.
 * Borrowed. */
const UserNames *rift_user_names(const Store *store);
