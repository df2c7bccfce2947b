/* A list of file names, plain or gzip, with a `name` or a `hash:name` on each line. */
#pragma once

#include "hints.h"

bool name_list_load(const char *path, Hints *hints, Error *error);
