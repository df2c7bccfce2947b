/* Which files a SOURCE stands for, and in what order. */
#pragma once

#include "creaturefs/store/store.h"

bool path_is_key(const char *path);
bool path_is_bif(const char *path);
bool infinity_stack(Store *store, const char *path, Error *error);
