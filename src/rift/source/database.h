/* An already decrypted telara.db, which links models to KFMs and names the weapon sets. */
#pragma once

#include "user_names.h"

/* Records that cannot be read are passed over, with a warning. */
bool database_load(const char *path, UserNames *user_names, Error *error);
