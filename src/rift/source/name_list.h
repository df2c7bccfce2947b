/* A list of file names, plain or gzip, with a `name` or a `hash:name` on each line. */
#pragma once

#include "user_names.h"

bool name_list_load(const char *path, UserNames *user_names, Error *error);
