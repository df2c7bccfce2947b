/* The games' text resources, IDS and 2DA, which may be stored scrambled. */
#pragma once

#include "creaturefs/base/blob.h"

/* Refuses one of more than LIMIT_INI. */
Blob *unscramble_text(Bytes bytes, Error *error);
