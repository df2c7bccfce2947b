/* An already decrypted telara.db, which links models to KFMs and names the weapon sets. */
#pragma once

#include "hints.h"

/* Records that cannot be read are passed over, with a warning. */
bool database_load(const char *path, Hints *hints, Error *error);
