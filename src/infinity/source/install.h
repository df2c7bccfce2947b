/* Where an installed game keeps its KEY, its settings and its loose files. */
#pragma once

#include "creaturefs/store/store.h"

/* The path of the KEY in the folder of a game or of an unpacked DLC, or NULL. */
char *install_find_key(const char *folder);
/* Adds the folders of loose files, lowest first. Changes to archived files go to `override`. */
bool install_add_loose_folders(Store *store, const char *folder, Error *error);
/* An Enhanced Edition's folder for the player's language, or NULL. */
char *install_language_folder(const char *game);
/* The text of a settings file in a folder that may be NULL; NULL if it cannot be had. */
char *install_read_settings(const char *folder, const char *name);
