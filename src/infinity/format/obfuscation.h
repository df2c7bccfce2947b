/* The games' text resources, IDS and 2DA, which may be stored scrambled. */
#pragma once

#include "creaturefs/base/blob.h"

/* As text_decode gives it. */
char *text_of_resource(Bytes bytes, Error *error);
