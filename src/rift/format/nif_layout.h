/* Finding the end of a block in NIF versions that have no size table. */
#pragma once

#include "nif_block.h"

/* Steps over one block. False, with nothing read, if its layout is not known. */
bool nif_layout_skip(const Nif *nif, Bytes type, Reader *reader);
