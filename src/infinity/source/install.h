/* Where an installed game keeps its KEY, its settings and its loose files. */
#pragma once

#include "creaturefs/store/store.h"

/* An object. Its paths are NULL where the game has no such folder. */
typedef struct {
    const char *game, *user, *language;
    bool is_enhanced;
} Install;

/* Borrows the game's folder. Fails only for what cannot be read just now. */
Install *install_survey(const char *game, Error *error);
bool install_add_talk_table(Store *store, const Install *install, Error *error);
/* Adds the folders of loose files, lowest first. Changes to archived files go to `override`. */
bool install_add_loose_folders(Store *store, const Install *install, Error *error);

/* A game need not have what these look for, so after NULL the caller goes on, unless
 * is_unreadable(error). */

/* The path of the KEY in the folder of a game or of an unpacked DLC. */
char *install_find_key(const char *folder, Error *error);
/* The path of a folder within another, whatever its letter case. */
char *install_find_folder(const char *parent, const char *name, Error *error);
/* An Enhanced Edition's folder for the player's language. */
char *install_language_folder(const char *game, Error *error);
/* The text of a settings file. */
char *install_read_settings(const char *folder, const char *name, Error *error);
/* Anything else that has the name counts as absent. */
bool install_check_is_file(const char *path, Error *error);
