/* Which files a SOURCE stands for, and in what order. */
#pragma once

#include "creaturefs/store/store.h"

typedef enum { LONE_KEY, LONE_BIF, LONE_RESOURCE } LoneFile;

/* Tells what a SOURCE that is no folder holds. Fails only if it cannot be read just now. */
bool identify_lone_file(const char *path, LoneFile *kind, Error *error);
bool infinity_add_layers(Store *store, const char *path, Error *error);
