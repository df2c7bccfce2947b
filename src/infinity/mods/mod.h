/* A mod as it was downloaded: a folder, perhaps with subfolders, or a ZIP. */
#pragma once

#include "creaturefs/store/store.h"

#define MOD_FIRST_FOLDER "override"
#define MOD_UNSEARCHED_FOLDER "backup" /* where WeiDU keeps the files that a mod replaced */

bool is_mod_zip(const char *path);
/* FOUND if a folder has a WeiDU script in it, beside it or one level down. */
Answer mod_find_installer(const char *folder, Error *error);

bool mod_add_folder(Store *store, const char *folder, Error *error);
bool mod_add_zip(Store *store, const char *path, Error *error);
