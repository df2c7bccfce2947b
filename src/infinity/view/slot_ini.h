/* A slot's INI in its creature's folder: the stored text, checked when it is saved. */
#pragma once

#include "creaturefs/tree/tree.h"

/* The resource is the key's `weapon`. */
extern const NodeKind slot_ini_kind;
