/* Where an installed game keeps its archives and its loose files. */
#pragma once

#include "creaturefs/store/store.h"

/* The path of the KEY in the folder of a game or of an unpacked DLC, or NULL. */
char *install_find_key(const char *folder);
/* Adds the folders of loose files, lowest first. Changes to archived files go to `override`. */
bool install_add_loose_folders(Store *store, const char *folder, Error *error);

/* Finds archives whatever their letter case, separators or disc. */
typedef struct Locator Locator;

/* For the source of a KEY, which it borrows and makes watch every folder that it looks into. */
Locator *locator_new(Source *source);
/* The file for a path as the KEY has it, or NULL. It never leads above the game's folder. */
char *locator_find(Locator *locator, Bytes stored_path);
