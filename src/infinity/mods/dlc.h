/* An Enhanced Edition's DLCs: ZIPs that are laid out like a game, with a KEY of their own. */
#pragma once

#include "creaturefs/store/store.h"

/* Never written. It is empty if the ZIP is no DLC. Its layer's variant is the player's language. */
extern const SourceKind dlc_source;

/* Adds every ZIP that may be a DLC, lowest first. One that cannot be read is logged. `user` and
 * `language` are the paths of those folders, or NULL. */
bool dlc_add_all(Store *store, const char *game, const char *user, const char *language,
                 Error *error);
